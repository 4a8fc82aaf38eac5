#include "core/base/error.h"
#include "core/machine/devices/ninep/mount_options.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/machine/kernel/kernel_profile.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/settings.h"
#include "core/sources/sim/recorder.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

namespace bouncescope {

class KernelsTest : public QObject {
    Q_OBJECT
    static KernelProfile kernelOfRow() { return resolveKernel(QTest::currentDataTag()); }

    static BootOutcome booted(const std::string& kernel, const std::string& cmdline) {
        return boot({kernel, "qemu", 4, 6_GiB, cmdline});
    }

    static Run forcedRun(const std::string& kernel, std::vector<std::string> settings) {
        settings.insert(settings.begin(), {"machine.kernel=" + kernel, "machine.swiotlb=force"});
        return simulate(test::scenarioWith("", settings));
    }

private slots:
    void anyReleaseResolves_data() {
        QTest::addColumn<QString>("shortName");
        QTest::addColumn<QString>("standing");
        QTest::addColumn<QString>("note");
        const auto row = [](const char* release, const char* shortName, const char* standing,
                            const char* note) { QTest::newRow(release) << shortName << standing << note; };
        row("6.12", "6.12", "recorded", "");
        row("v6.18", "6.18", "recorded", "");
        row("7.3.4+deb13-amd64", "7.3", "recorded", "");
        row("5.15.167.4-microsoft-standard-WSL2", "5.15", "recorded", "");
        row("6.6.51+rpt-rpi-v8", "6.6", "recorded", "");
        row("6.1", "6.1", "recorded", "latest stable");
        row("6.1.0-28-amd64", "6.1", "recorded", "latest stable");
        row("6.1.84", "6.1", "recorded", "");
        row("6.1.40", "6.1.40", "read from source", "");
        row("6.1.39", "6.1.39", "read from source", "");
        row("6.1.0", "6.1.0", "read from source", "");
        row("7.2.13", "7.2", "read from source", "");
        row("6.6.10", "6.6.10", "assumed", "point releases are assumed");
        row("6.8.0-45-generic", "6.8", "assumed", "between the recordings of 6.6 and 6.12");
        row("6.14.2-arch1-1", "6.14", "assumed", "between the recordings of 6.12 and 6.18");
        row("5.14.0-362.el9.x86_64", "6.1", "assumed", "Red Hat");
        row("6.12.9-1.el9.elrepo.x86_64", "6.12", "recorded", "");
        row("5.19.0-rc1", "5.19-rc1", "recorded", "");
        row("5.19.0-051900rc1-generic", "5.19-rc1", "recorded", "");
        row("5.19.0-rc2", "5.19", "assumed", "development kernel");
        row("c6af2aa", "5.19-rc1", "recorded", "");
        row("5.18.0-rc3-00019-gc6af2aa9ffc9", "5.19-rc1", "recorded", "");
        row("5.18.0-rc3-00018-ga3e230926708", "5.18", "recorded", "");
        row("8.1.2", "8.1", "assumed", "taken as 7.3");
        row("4.19.0-27-amd64", "4.19", "assumed", "taken as 5.10.0");
    }
    void anyReleaseResolves() {
        QFETCH(QString, shortName);
        QFETCH(QString, standing);
        QFETCH(QString, note);
        const KernelProfile kernel = kernelOfRow();
        QCOMPARE(QString::fromStdString(kernel.shortName), shortName);
        QCOMPARE(nameOf(kernel.standing), standing.toStdString());
        QVERIFY(KernelBehaviour(kernel) == KernelBehaviour(resolveKernel(kernel.shortName)));
        const std::vector<std::string> notes =
            forcedRun(QTest::currentDataTag(), {"workload.entries=1"}).notes;
        QCOMPARE(notes.empty(), note.isEmpty());
        QVERIFY(notes.empty() || QString::fromStdString(notes.back()).contains(note));
        const Scenario scenario = test::scenarioWith("", {"machine.kernel=" + kernel.name});
        QCOMPARE(parseScenario(toToml(scenario), "saved"), scenario);
    }

    void whatIsNoReleaseIsRefused() {
        for (const char* text : {"", "6", "six.one", "6.x", "6.1x", "6.1 lts", "c6af2a", "99999999999.1"}) {
            QVERIFY_THROWS_EXCEPTION(InputError, resolveKernel(text));
        }
    }

    void aNewerReleaseBehavesAsTheNewest() {
        QVERIFY(KernelBehaviour(resolveKernel("8.0")) == KernelBehaviour(resolveKernel("7.3")));
    }

    void allKeepsItsFiveKernels() {
        QCOMPARE(findSetting("machine.kernel").choices,
                 (std::vector<std::string>{"5.18", "5.19-rc1", "5.19", "6.1", "6.12"}));
    }

    void differencesGoBothWays() {
        const KernelProfile good = resolveKernel("5.19");
        const KernelProfile bad = resolveKernel("5.19-rc1");
        QCOMPARE(kernelDifferences(good, bad), std::vector<std::string>{"swiotlb=force is lost"});
        QCOMPARE(kernelDifferences(bad, good), std::vector<std::string>{"swiotlb=force works"});
        QCOMPARE(knownKernelBefore(resolveKernel("6.8.0-45-generic"))->name, "6.6");
    }

    void aPoolThatDoesNotFitIsHalvedOnlySince6_1_40() {
        for (const char* kernel : {"5.18", "5.19", "6.0", "6.1.39"}) {
            const BootOutcome outcome = booted(kernel, "swiotlb=2097152");
            QVERIFY2(!outcome.hasPool() && outcome.warnings.size() == 1, kernel);
        }
        for (const char* kernel : {"6.1.40", "6.1", "6.1.0-28-amd64", "6.2.0"}) {
            QCOMPARE(booted(kernel, "swiotlb=2097152").pool.size(), 1_GiB);
        }
    }

    void before5_19TheLastModeWins() {
        QVERIFY(booted("5.18", "swiotlb=noforce swiotlb=force").forceBounce);
        QVERIFY(!booted("5.18", "swiotlb=force swiotlb=noforce").hasPool());
        QVERIFY(!booted("5.19", "swiotlb=noforce swiotlb=force").hasPool());
        const Scenario scenario =
            test::scenarioWith("", {"machine.kernel=5.18", "machine.cmdline=swiotlb=noforce swiotlb=force"});
        QCOMPARE(readSetting(scenario, "machine.swiotlb"), "force");
    }

    void noforceLeaves5_10AnUnusedSlot() {
        const BootOutcome outcome = booted("5.10", "swiotlb=noforce");
        QCOMPARE(outcome.madePool().slotCount, 1U);
        QVERIFY(!outcome.hasPool());
    }

    void areasCameIn6_0() {
        QCOMPARE(booted("5.19", "").pool.areas, 1U);
        QCOMPARE(booted("6.0", "").pool.areas, 4U);
    }

    void anEncryptedGuestBouncesOn7_3WithoutBeingForced() {
        const Scenario scenario =
            test::scenarioWith("encrypted-guest", {"machine.kernel=7.3", "init.force=true"});
        const BootOutcome outcome = boot(scenario.machine, scenario.init);
        QVERIFY(!outcome.forceBounce);
        QVERIFY(outcome.flags.force.noEffect.starts_with("This kernel has no SWIOTLB_FORCE"));
        const Totals totals = simulate(scenario).totals;
        QVERIFY(totals.mappings > 0);
        QCOMPARE(totals.bouncedMappings, totals.mappings);
    }

    void anEditKeepsTrackHiwater() {
        const Scenario scenario = test::scenarioWith(
            "", {"machine.kernel=7.3", "machine.cmdline=swiotlb=force,track_hiwater", "machine.pool=2M"});
        QCOMPARE(scenario.machine.cmdline, "swiotlb=1024,force,track_hiwater");
        QVERIFY(boot(scenario.machine).warnings.empty());
    }

    void anEarly5_10CopiesInOnlyWhatGoesToTheDevice() {
        const Totals early = forcedRun("5.10.109", {"workload.entries=5"}).totals;
        const Totals late = forcedRun("5.10.110", {"workload.entries=5"}).totals;
        QCOMPARE(early.copiedOut, late.copiedOut);
        QCOMPARE(early.copiedIn, late.copiedIn - late.copiedOut);
    }

    void theSearchDiffersByRelease_data() {
        QTest::addColumn<int>("length");
        QTest::addColumn<int>("padding");
        QTest::addColumn<int>("reportedSize");
        // A page that starts 0x900 into a granule of 4 KiB.
        QTest::newRow("5.10.34") << 2 << 0 << 4096;
        QTest::newRow("6.5") << 3 << 0 << 4096;
        QTest::newRow("6.8") << 3 << 0 << 4096;
        QTest::newRow("6.6") << 4 << 1 << 4096;
        QTest::newRow("6.10") << 4 << 1 << 8192;
    }
    void theSearchDiffersByRelease() {
        const SearchPlan plan = planSearch({Address{0x10900}, 4_KiB, 0xfff, 0xfff},
                                           booted(QTest::currentDataTag(), "").searchRule);
        QTEST(static_cast<int>(plan.length), "length");
        QTEST(static_cast<int>(plan.padding), "padding");
        QTEST(static_cast<int>(plan.reportedSize.count()), "reportedSize");
    }

    void from6_3ALargeRequestMatchesItsBufferAndIsNotPageAligned() {
        const Need need{Address{0x10800}, 4_KiB};
        QVERIFY(planSearch(need, booted("6.5", "").searchRule).accepts(Address{0x800}));
        QVERIFY(!planSearch(need, booted("6.8", "").searchRule).accepts(Address{0x800}));
    }

    void before6_8AnAddedPoolIsSearchedWholeBeforeTheNext() {
        const auto poolOfSecondSegment = [](const char* kernel) {
            PoolList pools({{256, 2, {}}, booted(kernel, "").searchRule},
                           {Address{} + 1_GiB, Address{} + 2_GiB});
            pools.grow();
            const Need segment{Address{0x10000}, largestMapping};
            static_cast<void>(pools.allocate(segment, 0));
            return std::get<PoolGrant>(pools.allocate(segment, 0)).pool;
        };
        QCOMPARE(poolOfSecondSegment("6.6"), 1);
        QCOMPARE(poolOfSecondSegment("6.8"), 0);
    }

    void everyCacheModeIsRead_data() {
        QTest::addColumn<QString>("mode");
        for (const char* name : {"none", "readahead", "mmap", "loose", "fscache"}) {
            QTest::newRow(name) << name;
        }
        QTest::newRow("0x1") << "readahead";
        QTest::newRow("5") << "mmap";
        QTest::newRow("f") << "loose";
        QTest::newRow("0x8f") << "fscache";
    }
    void everyCacheModeIsRead() {
        const Scenario scenario =
            test::scenarioWith("", {std::string("mount.options=cache=") + QTest::currentDataTag()});
        QTEST(QString::fromStdString(readSetting(scenario, "mount.cache")), "mode");
    }

    void readaheadCachesReadsButNotWrites() {
        const auto requests = [](const std::string& kind, const std::string& mode) {
            return forcedRun("6.12", {"workload.kind=" + kind, "mount.cache=" + mode}).totals.requests;
        };
        QCOMPARE(requests("read", "readahead"), requests("read", "mmap"));
        QCOMPARE(requests("write", "readahead"), requests("write", "none"));
        QVERIFY(requests("read", "readahead") < requests("read", "none"));
    }

    void aKernelWithoutReadaheadCannotMountWithIt() {
        const Run run = forcedRun("6.1", {"mount.cache=readahead"});
        QCOMPARE(run.totals.mappings, 0U);
        QCOMPARE(run.epochs->front().verdict.sentence,
                 "The mount fails, since this kernel has no cache=readahead.");
    }

    void aMistakeInTheDataNamesItsLine() {
        try {
            addKernels("[[behaviours]]\nvalue = true\nkey = 'has_aeras'\n", "k.toml");
            QFAIL("it was accepted");
        } catch (const InputError& error) {
            QCOMPARE(error.what(), R"(k.toml:3: unknown behaviour "has_aeras"; did you mean "has_areas"?)");
        }
    }

    // Last, since the kernel stays.
    void aMadeUpKernelIsDataAlone() {
        const Totals before = forcedRun("7.3", {"workload.entries=10"}).totals;
        addKernels(R"(
            kernels = [{ name = "9.9", remark = "made up", read = "9.9.1" }]
            behaviours = [
                { key = "stats_entries_twice", value = true, since = "9.9", text = "Asks twice again" },
                { key = "has_areas", value = false, since = "9.9", backports = ["7.3.50"], text = "One lock again" },
            ])",
                   "made-up.toml");
        const Run run = forcedRun("9.9.3-custom", {"workload.entries=10", "machine.cpus=4"});
        QCOMPARE(run.epochs->front().boot.pool.areas, 1U);
        // Three more messages for each entry, and for the directory.
        QCOMPARE(run.totals.requests, before.requests + 3 * 11);
        QVERIFY(run.notes.empty());
        QCOMPARE(kernelDifferences(resolveKernel("7.3.49"), resolveKernel("9.9")),
                 (std::vector<std::string>{"One lock again", "Asks twice again"}));
        QCOMPARE(booted("7.3.49", "").pool.areas, 4U);
        QCOMPARE(booted("7.3.50", "").pool.areas, 1U);
    }
};

BOUNCESCOPE_SUITE(KernelsTest)

} // namespace bouncescope

#include "core/machine/swiotlb/pool_list.h"
#include "kernels_test.moc"
