#include "tests/support/suite.h"
#include "tests/ui/window/paused_window.h"
#include "ui/kit/widgets/labels.h"

namespace bouncescope {

class KernelFieldTest : public QObject {
    Q_OBJECT
    static QString lineIn(const PausedWindow& window, const char* name) {
        return window.findChild<QWidget*>(name)->property("text").toString();
    }
    static std::string kernelIn(PausedWindow& window) {
        return window.session().editor.settings()->machine.kernel;
    }

private slots:
    void theRegressionsKernelsAreOneClickAway() {
        PausedWindow window;
        window.click("machine.kernel=5.19-rc1");
        QCOMPARE(window.verdict(), "Direct");
        QCOMPARE(lineIn(window, "machine.kernel.change"), "Unlike 5.18: swiotlb=force is lost (+3)");
        window.click("machine.kernel=5.19");
        QCOMPARE(window.verdict(), "Bouncing");
        QCOMPARE(lineIn(window, "machine.kernel.standing"), "recorded …");
    }

    void aTypedReleaseIsTakenAndAMistakeIsNot() {
        PausedWindow window;
        window.type("machine.kernel", "6.8.0-45-generic");
        QCOMPARE(kernelIn(window), "6.8.0-45-generic");
        QCOMPARE(lineIn(window, "machine.kernel.standing"), "assumed …");
        QVERIFY(!window.findChild<QAbstractButton*>("machine.kernel=5.18")->isChecked());
        QVERIFY(window.findChild<QLabel*>("machine.kernel.details")->text().contains("6.6 and 6.12"));
        window.type("machine.kernel", "newest");
        QCOMPARE(kernelIn(window), "6.8.0-45-generic");
        QCOMPARE(window.findChild<QComboBox*>("machine.kernel")->currentText(), "6.8.0-45-generic");
    }

    void theForceFlagSaysThatItIsGone() {
        PausedWindow window;
        window.type("machine.kernel", "7.3");
        QVERIFY(window.findChild<QWidget*>("init.force")->toolTip().contains("has no SWIOTLB_FORCE"));
    }
};

BOUNCESCOPE_SUITE(KernelFieldTest)

} // namespace bouncescope

#include "kernel_field_test.moc"
