#include "core/output/text/glossary.h"
#include "tests/support/suite.h"
#include "ui/features/features.h"
#include "ui/features/help/context_help.h"
#include "ui/features/help/shortcut_sheet.h"
#include "ui/kit/glossary/glossary_dialog.h"
#include "ui/kit/glossary/glossary_labels.h"
#include "ui/kit/glossary/glossary_links.h"
#include "ui/kit/theme/style.h"
#include "ui/panels/pool/slots_panel.h"
#include "ui/window/main_window.h"

#include <QAction>
#include <QLineEdit>
#include <QTextDocumentFragment>

#include <set>

namespace bouncescope {
namespace {

struct HelpedWindow : MainWindow {
    HelpedWindow() {
        installFeatures(*this);
        files().open("wsl2-ls");
        session().playback.pause();
        show();
        session().playback.waitUntilSettled();
        static_cast<void>(QTest::qWaitForWindowActive(this));
    }

    [[nodiscard]] std::string explained() const {
        const auto* dialog = findChild<GlossaryDialog*>();
        return dialog != nullptr && dialog->isVisible() && dialog->currentEntry() != nullptr
                   ? dialog->currentEntry()->id
                   : "";
    }
};

} // namespace

class HelpTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(Theme::dark()); }

    void termsBecomeLinks_data() {
        QTest::addColumn<QString>("html");
        QTest::addColumn<QString>("linked");
        const auto row = [](const char* name, const char* html, const char* linked) {
            QTest::newRow(name) << html
                                << QString(linked)
                                       .replace("[", "<a href=\"glossary:")
                                       .replace("|", "\">")
                                       .replace("]", "</a>");
        };
        row("plural, any case", "Two Slots.", "Two [slot|Slots].");
        row("first mention only", "a pool, a pool", "a [pool|pool], a pool");
        row("whole words only", "during a timeslot", "during a timeslot");
        row("longest spelling", "swiotlb=force, SWIOTLB_FORCE",
            "[force|swiotlb=force], [flag-force|SWIOTLB_FORCE]");
        row("after non-ASCII", "41× msize", "41× [msize|msize]");
        row("not in tags", "<p class='slot'>x</p>", "<p class='slot'>x</p>");
        row("not in links or headings", "<h2>Area</h2><a href='x'>DMA</a>",
            "<h2>Area</h2><a href='x'>DMA</a>");
    }

    void termsBecomeLinks() {
        QFETCH(QString, html);
        QTEST(withGlossaryLinks(html), "linked");
    }

    void everySpellingLeadsToItsOwnEntry() {
        std::set<std::string> ids;
        for (const GlossaryEntry& entry : glossary()) {
            QVERIFY2(ids.insert(entry.id).second, entry.id.c_str());
            for (const std::string& word : entry.words) {
                const auto mentions = glossaryMentions(word);
                QVERIFY2(mentions.size() == 1 && mentions[0].entry == &entry, word.c_str());
            }
        }
        for (const char* panel : {"boot", "path", "slots", "charts", "requests", "inspector"}) {
            const auto terms = termsOfPanel(panel);
            QVERIFY2(!terms.empty() && std::ranges::count(terms, nullptr) == 0, panel);
        }
    }

    void aLabelKeepsItsTextAsText() {
        GlossaryLabel label(textFont(11));
        const QString text = "<img src=x> & <a href=\"glossary:dma\">slot</a>";
        label.setPlainText(text);
        QCOMPARE(QTextDocumentFragment::fromHtml(label.text()).toPlainText(), text);
        QVERIFY(!openGlossaryLink("file:///slot", &label));
    }

    void theVerdictsLinksOpenFromTheKeyboard() {
        HelpedWindow window;
        auto* sentence = window.findChild<QWidget*>("verdict")->findChild<GlossaryLabel*>();
        sentence->setFocus(Qt::TabFocusReason);
        QTest::keyClick(sentence, Qt::Key_Return);
        QCOMPARE(window.explained(), "force");
    }

    void f1ExplainsTheFocusedControl_data() {
        QTest::addColumn<QString>("control");
        QTest::addColumn<QString>("entry");
        QTest::newRow("a field") << "machine.areas" << "area";
        QTest::newRow("a flag") << "init.any" << "flag-any";
        QTest::newRow("a painted view") << "slots" << "slot";
    }

    void f1ExplainsTheFocusedControl() {
        QFETCH(QString, control);
        HelpedWindow window;
        window.findChild<QWidget*>(control)->setFocus();
        QTest::keyClick(window.focusWidget(), Qt::Key_F1);
        QTEST(toQt(window.explained()), "entry");
    }

    void theSearchPutsNamesBeforeMentions() {
        HelpedWindow window;
        QTest::keyClick(&window, Qt::Key_G, Qt::ControlModifier);
        auto* search = window.findChild<GlossaryDialog*>()->findChild<QLineEdit*>();
        QTest::keyClicks(search, "segm");
        QCOMPARE(window.explained(), "segment");
        QTest::keyClicks(search, "zzz");
        QTest::keyClick(search, Qt::Key_Down);
        QCOMPARE(window.explained(), "");
    }

    void theSheetListsEveryShortcutAndNoneIsTakenTwice() {
        HelpedWindow window;
        QStringList listed;
        for (const ShortcutGroup& group : shortcutsOf(window)) {
            for (const ShortcutGroup::Row& row : group.rows) {
                QVERIFY2(!row.meaning.isEmpty(), qPrintable(row.keys));
                listed << row.keys;
            }
        }
        std::set<QKeySequence> taken;
        for (const QAction* action : window.actions()) {
            const QString keys = action->shortcut().toString(QKeySequence::NativeText);
            QVERIFY2(keys.isEmpty() || listed.contains(keys), qPrintable(keys));
            for (const QKeySequence& shortcut : action->shortcuts()) {
                QVERIFY2(!action->isEnabled() || taken.insert(shortcut).second, qPrintable(keys));
            }
        }
        QVERIFY(taken.size() > 20);
    }
};

BOUNCESCOPE_SUITE(HelpTest)

} // namespace bouncescope

#include "help_test.moc"
