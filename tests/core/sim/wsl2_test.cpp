#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

namespace bouncescope {

class Wsl2Test : public QObject {
    Q_OBJECT
    static Run listing(const std::vector<std::string>& settings) {
        return simulate(test::scenarioWith("wsl2-ls", settings));
    }

    static double slowdown(std::vector<std::string> settings) {
        const Run bounced = listing(settings);
        settings.emplace_back("machine.swiotlb=default");
        return toSeconds(listing(settings).end) / toSeconds(bounced.end);
    }

private slots:
    void theKernelThatDoesNotBounceIsTheSlowOne_data() {
        QTest::addColumn<std::vector<std::string>>("settings");
        QTest::addColumn<bool>("bounces");
        using Settings = std::vector<std::string>;
        QTest::newRow("5.18") << Settings{} << true;
        QTest::newRow("5.19-rc1") << Settings{"machine.kernel=5.19-rc1"} << false;
        QTest::newRow("5.19") << Settings{"machine.kernel=5.19"} << true;
        QTest::newRow("5.19-rc1 with the flag")
            << Settings{"machine.kernel=5.19-rc1", "init.force=true"} << true;
        QTest::newRow("5.18 unforced") << Settings{"machine.swiotlb=default"} << false;
    }
    void theKernelThatDoesNotBounceIsTheSlowOne() {
        QFETCH(std::vector<std::string>, settings);
        QFETCH(bool, bounces);
        const Run run = listing(settings);
        QCOMPARE(run.totals.bouncedMappings, bounces ? run.totals.mappings : 0);
        QVERIFY(std::abs(toSeconds(run.end) / (bounces ? 0.5645 : 23.282) - 1) < 0.1);
        QVERIFY(std::abs(toSeconds(run.totals.systemTime) / (bounces ? 0.1303 : 0.101) - 1) < 0.1);
        QCOMPARE(run.basis, Basis::Fitted);
    }

    void theSlowdownComesFromApertures() {
        const double full = slowdown({});
        QVERIFY(full > 37 && full < 45);
        QVERIFY(slowdown({"mount.msize=64K"}) < full / 3);
        QVERIFY(slowdown({"mount.msize=8K"}) < slowdown({"mount.msize=64K"}) / 2);
        QVERIFY(slowdown({"machine.kernel=6.1"}) < full / 10);
        QVERIFY(slowdown({"host.aperture_cache=256"}) < 1.1);
        QVERIFY(slowdown({"costs.aperture=0"}) < 1);
    }

    void onQemuForcingOnlyCosts() {
        const Run direct = simulate(test::scenarioWith("qemu-read"));
        const Run forced = simulate(test::scenarioWith("qemu-read", {"machine.swiotlb=force"}));
        QCOMPARE(direct.totals.bouncedMappings, 0U);
        QVERIFY(toSeconds(forced.end) > 1.2 * toSeconds(direct.end));
    }

    void anOldKernelCopiesHalfAMegabyteForAWalk() {
        const RequestDetail walk = listing({}).details->request(2).value();
        QCOMPARE(walk.record.kind, MessageKind::Twalk);
        QCOMPARE(walk.mappings.size(), 66U);
        QCOMPARE(walk.replyUsed, 22_B);
        QCOMPARE(Bytes{walk.record.copiedOut}, 256_KiB);
        QVERIFY(walk.mappings.back().freedAt < walk.mappings.front().freedAt);
    }
};

BOUNCESCOPE_SUITE(Wsl2Test)

} // namespace bouncescope

#include "wsl2_test.moc"
