#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/machine/devices/block_driver.h"
#include "core/output/text/settings_reference.h"
#include "core/run/scenario/changes.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/settings.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

namespace bouncescope {

class ScenarioFileTest : public QObject {
    Q_OBJECT
private slots:
    void formatOneOpensWhole() {
        const Scenario scenario = loadScenario(test::fixturePath("scenarios/format-1.toml"));
        QCOMPARE(scenario.title, "Every table: <b>&\"日本語");
        QCOMPARE(scenario.machine, (MachineConfig{"6.1", "wsl2", 8, 16_GiB, "nr_cpus=8 swiotlb=4096,force"}));
        QCOMPARE(scenario.init, (InitOverrides{.force = true}));
        QCOMPARE(scenario.until, std::chrono::milliseconds{400});
        QCOMPARE(scenario.costs.at("kick"), 3000);
        QCOMPARE(scenario.workloads.at(1)[disk::minAlignMask], 0x1ffU);
        QCOMPARE(labelOf(scenario.changes.at(0)), "depth → 4, kernel → 6.12");
        QCOMPARE(labelOf(scenario.changes.at(1)), "kernel → 5.19-rc1, SWIOTLB_FORCE off");
        QCOMPARE(parseScenario(toToml(scenario), "saved"), scenario);
    }

    void builtInScenariosSurviveSaving() {
        for (const std::string& name : builtInScenarioNames()) {
            const Scenario scenario = loadScenario(name);
            QCOMPARE(parseScenario(toToml(scenario), "saved"), scenario);
        }
    }

    void aReleaseWithoutQuotesKeepsItsDigits() {
        QCOMPARE(parseScenario("[machine]\nkernel = 6.10", "f.toml").machine.kernel, "6.10");
    }

    void anErrorNamesFileLineAndCause_data() {
        QTest::addColumn<QString>("toml");
        QTest::addColumn<QString>("message");
        QTest::newRow("unknown key")
            << "[machine]\nkernal = '6.1'"
            << R"(f.toml:2: unknown key "machine.kernal"; did you mean "machine.kernel")";
        QTest::newRow("wrong table") << "cpus = 2"
                                     << R"(f.toml:1: unknown key "cpus"; did you mean "machine.cpus")";
        QTest::newRow("newer format") << "\nformat = 2\nnovelty = 1" << "f.toml:2: format 2 is newer";
        QTest::newRow("no release") << "[machine]\nkernel = 6"
                                    << R"(f.toml:2: machine.kernel: unknown kernel "6")";
        QTest::newRow("out of range")
            << "[machine]\ncpus = 0" << "f.toml:2: machine.cpus: 0 is outside 1 to 1024";
        QTest::newRow("syntax") << "[machine]\nmemory = 16 GiB" << "f.toml:2: not valid TOML";
        QTest::newRow("other kind's key")
            << "[[workload]]\nkind = 'read'\nentries = 1"
            << "f.toml:3: workload.entries is for workloads of kind ls, not read";
        QTest::newRow("no kind") << "[[workload]]\ntasks = 1" << "f.toml:1: a workload needs a kind";
        QTest::newRow("bad change") << "[[change]]\nat = '1s'\nset = { seed = 2 }"
                                    << "f.toml:3: seed cannot change";
        QTest::newRow("no time") << "[[change]]\nset = { init.any = true }"
                                 << "f.toml:1: a change needs both";
        QTest::newRow("bad mount") << "[mount]\noptions = 'msize=256k'" << "f.toml:2: mount.options: msize=";
        QTest::newRow("empty") << "" << "f.toml:1: the file holds no settings";
        QTest::newRow("deep key") << QString("a.").repeated(50'000) + "a = 1"
                                  << "f.toml:1: a key may have at most";
    }
    void anErrorNamesFileLineAndCause() {
        QFETCH(QString, toml);
        QFETCH(QString, message);
        try {
            parseScenario(toml.toStdString(), "f.toml");
            QFAIL("it was accepted");
        } catch (const InputError& error) {
            QVERIFY2(QString(error.what()).startsWith(message), error.what());
        }
    }

    void poolAreasAndForceRewriteTheCommandLine() {
        const Scenario scenario = test::scenarioWith(
            "", {"machine.cmdline=ro swiotlb=force quiet", "machine.pool=128M", "machine.areas=4"});
        QCOMPARE(scenario.machine.cmdline, "ro swiotlb=65536,4,force quiet");
        QCOMPARE(readSetting(scenario, "machine.pool"), "128 MiB");
    }

    void aNumberPicksOneWorkload() {
        const Scenario scenario = test::scenarioWith("oversized-mapping", {"workload.2.depth=3"});
        QCOMPARE(scenario.workloads.at(0)[disk::depth], 1U);
        QCOMPARE(scenario.workloads.at(1)[disk::depth], 3U);
        QVERIFY_THROWS_EXCEPTION(InputError, test::scenarioWith("oversized-mapping", {"workload.3.depth=3"}));
    }

    void aBadChangeLeavesTheScenarioAlone() {
        Scenario scenario;
        QVERIFY_THROWS_EXCEPTION(InputError, addChange(scenario, Nanoseconds{5}, {"machine.cpus", "many"}));
        QCOMPARE(scenario, Scenario{});
    }

    void theReferencePageIsCurrent() {
        QVERIFY2(InputFile(test::sourcePath("docs/settings.md"), 1_MiB).readAll() == settingsReference(),
                 "run: bouncescope list --settings > docs/settings.md");
    }
};

BOUNCESCOPE_SUITE(ScenarioFileTest)

} // namespace bouncescope

#include "scenario_file_test.moc"
