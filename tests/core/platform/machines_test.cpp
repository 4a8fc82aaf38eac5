#include "core/analysis/diagnosis/this_machine.h"
#include "core/base/parse.h"
#include "core/base/random.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/run/scenario/changes.h"
#include "core/run/scenario/devices.h"
#include "core/run/scenario/scenario_file.h"
#include "core/run/scenario/settings.h"
#include "core/sources/ops/replay.h"
#include "core/sources/sim/recorder.h"
#include "core/sources/trace/trace_file.h"
#include "core/sources/trace/trace_replay.h"
#include "core/sources/trace/traced_machine.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"

#include <QTemporaryDir>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <regex>
#include <set>

namespace bouncescope {

class MachinesTest : public QObject {
    Q_OBJECT
    using Settings = std::vector<std::string>;

    static Run runWith(const std::string& name, const Settings& settings = {}) {
        return simulate(test::scenarioWith(name, settings));
    }

    static BootOutcome bootWith(const std::string& name, const Settings& settings = {}) {
        const Scenario scenario = test::scenarioWith(name, settings);
        return boot(scenario.machine, scenario.init);
    }

    static std::vector<MappingDetail> mappingsOf(const Run& run) {
        std::vector<MappingDetail> all;
        run.details->forEachMapping(Nanoseconds{0}, run.end,
                                    [&](const MappingDetail& each) { all.push_back(each); });
        return all;
    }

    static bool anyHolds(const std::vector<std::string>& texts, std::string_view words) {
        return std::ranges::any_of(
            texts, [&](const std::string& text) { return text.find(words) != std::string::npos; });
    }

    static bool logs(const Run& run, std::string_view words) {
        return std::ranges::any_of(
            *run.log, [&](const LogLine& line) { return line.text.find(words) != std::string::npos; });
    }

    /// The recordings' card brings its ring up, and no packet comes.
    static Run listingBesideAnIdleCard(const Settings& settings) {
        Scenario scenario = test::scenarioWith("", settings);
        applySetting(scenario, {"workload.entries", "20"});
        scenario.workloads.push_back({.kind = "network"});
        applySetting(scenario, {"workload.packets", "0"});
        applySetting(scenario, {"workload.ring", "255"});
        return simulate(scenario);
    }

    static Scenario randomScenario(const std::string& platform, const std::string& kernel, Random& random) {
        Scenario scenario =
            test::scenarioWith("", {"machine.platform=" + platform, "machine.kernel=" + kernel,
                                    "workload.entries=1", "mount.msize=16K", "run.until=8ms"});
        scenario.workloads.push_back({.kind = "block"});
        scenario.workloads.push_back({.kind = "network"});
        const std::vector<std::pair<const char*, Settings>> choices{
            {"machine.cpus", {"1", "2", "4"}},
            {"machine.memory", {"1G", "2G", "8G"}},
            {"machine.cmdline", {"", "", "swiotlb=256,force", "swiotlb=128 iommu=pt", "swiotlb=noforce"}},
            {"machine.page_size", {"auto", "16K", "64K"}},
            {"machine.iommu", {"auto", "auto", "translated"}},
            {"machine.bus_limit", {"auto", "auto", "3G"}},
            {"machine.restricted_pool", {"auto", "auto", "256K"}},
            {"machine.dynamic", {"false", "true"}},
            {"patch.pool_per_device", {"false", "false", "true"}},
            {"init.any", {"auto", "auto", "true"}},
            {"workload.2.size", {"200K"}},
            {"workload.2.block", {"6K", "100K"}},
            {"workload.2.offset", {"0", "512"}},
            {"workload.2.contiguous", {"false", "true"}},
            {"workload.2.dma_bits", {"auto", "32"}},
            {"workload.2.untrusted", {"false", "true"}},
            {"workload.3.packets", {"6"}},
            {"workload.3.ring", {"6"}},
            {"workload.3.packet", {"24", "1522", "9000"}},
            {"workload.3.restricted", {"auto", "false"}}};
        for (const auto& [key, values] : choices) {
            applySetting(scenario, {key, values[random.below(static_cast<std::uint32_t>(values.size()))]});
        }
        return scenario;
    }

    /// Empty if the run keeps every rule.
    static std::string brokenRule(const Scenario& scenario, std::set<BounceReason>& reasons) {
        const Run run = simulate(scenario);
        const std::vector<WorkloadPlan> plans = planWorkloads(scenario, run.epochs->front().boot);
        std::map<SlotIndex, std::vector<std::pair<Nanoseconds, Nanoseconds>>> holders;
        for (const MappingDetail& detail : mappingsOf(run)) {
            const Mapping& mapping = detail.mapping;
            const DmaDevice& device = plans.at(detail.device).device;
            reasons.insert(mapping.reason);
            std::optional<Address> bus;
            if (mapping.route == Route::Direct && !device.takes<BypassPath>()) {
                bus = device.busAddressOf(mapping.address);
            } else if (mapping.route == Route::Bounced) {
                bus = device.busAddressOfCopy(detail.bounceAddress.value(),
                                              mapping.run.first + mapping.padding);
                const PoolTotals& pool = run.totals.pools.at(detail.pool.value());
                if (*detail.bounceAddress < pool.geometry.base ||
                    *detail.bounceAddress + mapping.size > pool.geometry.base + pool.geometry.size() ||
                    (pool.kind == PoolKind::Restricted) != device.takes<RestrictedPath>()) {
                    return "a copy lies outside its device's pool";
                }
            }
            if (bus &&
                (*bus + mapping.size).value - 1 > std::min(device.mask.value(), device.mask.busLimit)) {
                return "a bus address is out of its device's reach";
            }
            for (SlotIndex slot = mapping.run.first; slot < mapping.run.end(); ++slot) {
                for (const auto& [from, to] : holders[slot]) {
                    if (from < mapping.freedAt && mapping.mappedAt < to) {
                        return "a slot has two owners";
                    }
                }
                holders[slot].emplace_back(mapping.mappedAt, mapping.freedAt);
            }
        }
        for (const PoolTotals& one : run.totals.pools) {
            for (const PoolTotals& other : run.totals.pools) {
                if (&one != &other && one.geometry.base <= other.geometry.base &&
                    other.geometry.base < one.geometry.base + one.geometry.size()) {
                    return "two pools overlap";
                }
            }
        }
        bool addsUp = true;
        run.details->forEachRequest(Nanoseconds{0}, run.end, [&](const RequestDetail& request) {
            // A receive buffer's wait for its packet is no part of its latency.
            const Nanoseconds passed = request.record.end - request.issued;
            addsUp = request.record.kind == MessageKind::Receive ? request.phases.total() <= passed
                                                                 : request.phases.total() == passed;
            return addsUp = addsUp && request.phases.total() == request.record.latency;
        });
        return addsUp ? "" : "a request's phases do not add up to its latency";
    }

    static ThisMachine machineWith(const std::map<std::string, std::string>& more) {
        std::map<std::string, std::string> files = more;
        files.insert({{"proc/sys/kernel/osrelease", "6.12.1\n"},
                      {"proc/cmdline", "\n"},
                      {"proc/meminfo", "MemTotal: 4194304 kB\n"}});
        const QTemporaryDir folder;
        const std::filesystem::path root = folder.path().toStdString();
        for (const auto& [path, text] : files) {
            std::filesystem::create_directories((root / path).parent_path());
            std::ofstream(root / path) << text;
        }
        return readThisMachine(root);
    }

private slots:
    void arm64BootsAsRecorded() {
        const std::regex address("0x[0-9a-f]{16}");
        const std::vector<test::TableRow> rows = test::readFixtureTable("boots-arm64.tsv");
        QCOMPARE(rows.size(), 10U);
        for (const test::TableRow& row : rows) {
            const BootOutcome outcome =
                boot({row.at("kernel"), "arm64", static_cast<std::uint32_t>(parseCount(row.at("cpus"))),
                      parseBytes(row.at("memory")), row.at("cmdline")});
            QCOMPARE(outcome.pool.slotCount, parseCount(row.at("slots")));
            QCOMPARE(outcome.pool.areas, parseCount(row.at("areas")));
            QCOMPARE(outcome.forceBounce, parseBoolean(row.at("force_bounce")));
            QCOMPARE(std::regex_replace(fmt::format("{}", fmt::join(outcome.log, " | ")), address, "A"),
                     std::regex_replace(row.at("log"), address, "A"));
            QVERIFY(outcome.pool.base >= Address{} + 1_GiB && outcome.pool.base < Address{} + 4_GiB);
        }
        QVERIFY(!boot({"6.1", "arm64", 1, 2_GiB}).hasPool());
        QCOMPARE(boot({"6.12", "arm64", 2, 256_MiB}).pool.slotCount, 256U);
    }

    void theRecordedCallsReplayOnTheirPlatforms() {
        for (const auto& [kernel, platform, name] :
             {std::tuple{"6.12", "xen-dom0", "xen-dom0"}, std::tuple{"6.12", "arm64", "arm64-kmalloc"},
              std::tuple{"7.3", "arm64", "arm64-kmalloc"}}) {
            const BootOutcome outcome = boot({kernel, platform});
            InputFile file(test::fixturePath(fmt::format("ops/{}-{}.tsv.gz", kernel, name)), largestOpsFile);
            const ReplayResult result = replayOps(file, Pool(outcome.pool, outcome.searchRule), true);
            QVERIFY(result.mappings >= 26);
            QCOMPARE(result.differences, 0U);
        }
    }

    void arm64BouncesTheRecordedReplies() {
        for (const std::string kernel : {"6.12", "7.3"}) {
            std::map<std::uint64_t, int> bySize;
            for (const MappingDetail& detail :
                 mappingsOf(runWith("arm64-kmalloc", {"workload.entries=20", "machine.kernel=" + kernel}))) {
                if (detail.mapping.bounced()) {
                    QCOMPARE(detail.mapping.reason, BounceReason::Kmalloc);
                    QCOMPARE(detail.mapping.run.length, 1U);
                    ++bySize[detail.mapping.size.count()];
                }
            }
            // The recorded ls asks for no attributes of the directory, and so walks to it twice less.
            QCOMPARE(bySize, (std::map<std::uint64_t, int>{{11, 4}, {22, 22 + 2}}));
        }
        for (const char* block : {"workload.block=512", "workload.block=64K"}) {
            QCOMPARE(
                runWith("", {"machine.platform=arm64", "workload.kind=block", "workload.size=64K", block})
                    .totals.bouncedMappings,
                0U);
        }
    }

    void theKmallocRuleNeedsAllItsConditions() {
        for (std::uint64_t size = 1; size <= 300; ++size) {
            QCOMPARE(mayShareCacheLine(Bytes{size}, Direction::FromDevice),
                     size <= 32 || (size > 64 && size <= 96));
            QVERIFY(!mayShareCacheLine(Bytes{size}, Direction::ToDevice));
        }
        for (const char* setting :
             {"machine.coherent=true", "machine.kernel=6.1", "machine.swiotlb=noforce"}) {
            const Totals totals = runWith("arm64-kmalloc", {"workload.entries=2", setting}).totals;
            QCOMPARE(totals.bouncedMappings + totals.failedMappings, 0U);
        }
        QCOMPARE(
            runWith("arm64-kmalloc", {"workload.entries=2", "machine.iommu=translated"}).totals.peakSlots,
            2U);
    }

    void largerPagesMakeFewerMappings() {
        for (const std::uint64_t page : {4U, 16U, 64U}) {
            const Run run =
                runWith("", {"machine.platform=arm64", "machine.swiotlb=force", "workload.kind=block",
                             "workload.size=256K", "workload.min_align_mask=0",
                             fmt::format("machine.page_size={}K", page)});
            QCOMPARE(run.totals.bouncedMappings, 256 / page);
            QCOMPARE(mappingsOf(run).back().bounceAddress.value().value % (page * 1024), 0U);
        }
        QCOMPARE(bootWith("", {"machine.page_size=64K"}).pageSize, 4_KiB);
    }

    void eachBusOfAPiHasItsLimit() {
        const auto bouncing = [](const std::string& memory) {
            const Totals totals =
                runWith("raspberry-pi", {"machine.memory=" + memory, "run.until=10ms"}).totals;
            return std::pair{totals.devices[0].bouncedMappings() > 0,
                             totals.devices[1].bouncedMappings() > 0};
        };
        QCOMPARE(bouncing("1G"), std::pair(false, false));
        QCOMPARE(bouncing("2G"), std::pair(true, false));
        QCOMPARE(bouncing("4G"), std::pair(true, true));
        const Geometry pool = bootWith("raspberry-pi", {"machine.memory=8G", "machine.pool=1G"}).pool;
        QCOMPARE(pool.size(), 512_MiB);
        QVERIFY(pool.base + pool.size() <= Address{} + 1_GiB);
        QVERIFY(logs(runWith("raspberry-pi", {"machine.swiotlb=noforce", "run.until=1ms"}),
                     "bus limit ffffffff"));
    }

    void xenBouncesTheRecordedCardAndNothingOf9p() {
        const Totals totals = listingBesideAnIdleCard({"machine.platform=xen-dom0"}).totals;
        QCOMPARE(totals.bouncedMappings, 255U);
        QCOMPARE(totals.devices[1].bouncedMappings(), 255U);
        QCOMPARE(totals.devices[1].reason(), BounceReason::Mask);
    }

    void xenBouncesOnlyPagesThatAreNotAdjacent() {
        const auto wideCard = [](const std::string& setting) {
            return runWith("xen-dom0", {"workload.packets=50", setting}).totals.devices[0];
        };
        const DeviceTotals some = wideCard("seed=1");
        QCOMPARE(some.reason(), BounceReason::Xen);
        QVERIFY(some.bouncedMappings() < some.mappings * 3 / 4);
        QCOMPARE(wideCard("machine.scattered_percent=0").bouncedMappings(), 0U);
        QCOMPARE(wideCard("workload.packet=4096").bouncedMappings(), 0U);
        const DeviceTotals all = wideCard("machine.scattered_percent=100");
        QCOMPARE(all.bouncedMappings(), all.mappings);
    }

    void xensPoolLiesAnywhereAndNeverGrows() {
        const Run run = runWith("xen-dom0", {"machine.memory=8G", "machine.dynamic=true", "run.until=1ms"});
        QVERIFY(run.totals.pools.front().geometry.base >= Address{} + 4_GiB);
        QCOMPARE(run.totals.failedMappings, 0U);
        const Totals full =
            runWith("xen-dom0", {"machine.pool=512K", "machine.dynamic=true", "run.until=5ms"}).totals;
        QVERIFY(full.failedMappings > 0 && full.pools.size() == 1);
    }

    void anIommuSparesTheRecordedCard() {
        const auto bounced = [](const std::string& setting) {
            return listingBesideAnIdleCard({"machine.platform=iommu", "machine.memory=6G", setting})
                .totals.bouncedMappings;
        };
        QCOMPARE(bounced("machine.cmdline=intel_iommu=on"), 0U);
        QCOMPARE(bounced("machine.swiotlb=force"), 0U);
        QCOMPARE(bounced("machine.iommu=passthrough"), 255U);
        QCOMPARE(bounced("machine.cmdline=iommu=pt"), 255U);
        QCOMPARE(bounced("machine.cmdline=intel_iommu=off"), 255U);
    }

    void anUntrustedDeviceBouncesWhatIsNotWholeGranules() {
        for (const char* setting :
             {"machine.kernel=6.1", "machine.kernel=6.12", "machine.iommu=passthrough"}) {
            const Run run = runWith("thunderbolt", {"run.until=2ms", setting});
            QCOMPARE(run.totals.devices[0].reason(), BounceReason::Untrusted);
            QCOMPARE(run.totals.peakSlots, 2 * 255U);
            QVERIFY(run.totals.devices[1].mappings > 0 && run.totals.devices[1].bouncedMappings() == 0);
        }
        const DeviceTotals disk =
            runWith("thunderbolt", {"workload.size=64K", "workload.offset=512", "run.until=2ms"})
                .totals.devices[1];
        QCOMPARE(std::pair(disk.mappings, disk.bouncedMappings()),
                 std::pair(std::uint64_t{17}, std::uint64_t{2}));
        QVERIFY(logs(runWith("thunderbolt", {"machine.memory=2G", "run.until=1ms"}),
                     "bounce buffers are inactive"));
    }

    void trustChangesWithoutARestart() {
        Scenario scenario = test::scenarioWith("thunderbolt", {"workload.ring=4", "run.until=4ms"});
        addChange(scenario, std::chrono::milliseconds{2}, {"workload.untrusted", "false"});
        const Totals totals = simulate(scenario).totals;
        QCOMPARE(totals.pools.size(), 1U);
        QVERIFY(totals.bouncedMappings > 0 && totals.devices[0].heldSlots == 0);
    }

    void swiotlbDoesNotTouchARestrictedPool() {
        const auto runFor = [](const std::string& setting) {
            return runWith("protected-vm", {"workload.size=8M", setting}).totals;
        };
        const Totals small = runFor("seed=1");
        QVERIFY(small.failures(FailureCause::Exhausted) > 0);
        QCOMPARE(small.devices[0].reason(), BounceReason::Restricted);
        QCOMPARE(small.pools.at(0).peakSlots, 0U);
        QCOMPARE(small.pools.at(1).kind, PoolKind::Restricted);
        for (const char* setting : {"machine.pool=256M", "machine.swiotlb=noforce", "machine.dynamic=true"}) {
            QCOMPARE(runFor(setting).failedMappings, small.failedMappings);
        }
        QCOMPARE(runFor("machine.restricted_pool=8M").failedMappings, 0U);
        QVERIFY(runFor("machine.kernel=5.10").failures(FailureCause::PrivateMemory) > 0);
        QVERIFY(
            logs(runWith("protected-vm", {"workload.retry=false", "run.until=1ms"}), "total 1024 (slots)"));
    }

    void whatIsNotRecordedSaysSo() {
        for (const char* name : {"raspberry-pi", "xen-dom0", "thunderbolt", "protected-vm"}) {
            QVERIFY2(anyHolds(runWith(name, {"run.until=1us"}).notes, "read from source"), name);
        }
        for (const char* name : {"arm64-kmalloc", "iommu"}) {
            QVERIFY2(!anyHolds(runWith(name, {"run.until=1us"}).notes, "read from source"), name);
        }
    }

    void aDevicesLineAgreesWithItsRun() {
        for (const char* name :
             {"raspberry-pi", "arm64-kmalloc", "xen-dom0", "iommu", "thunderbolt", "protected-vm"}) {
            const Run run = runWith(name, {"run.until=4ms"});
            for (std::size_t id = 0; id < run.devices.size(); ++id) {
                const DeviceTotals& totals = run.totals.devices[id];
                const VerdictKind kind = run.epochs->front().verdict.devices.at(id).kind;
                QCOMPARE(kind == VerdictKind::Direct, totals.bouncedMappings() == 0);
                QCOMPARE(kind == VerdictKind::Bouncing,
                         totals.bouncedMappings() + totals.failedMappings == totals.mappings);
            }
        }
    }

    void aPoolForEachDeviceShieldsTheDiskFromALeak() {
        const auto runFor = [](const std::string& patched) {
            return runWith("driver-leak", {"workload.1.leak_percent=100", "run.until=1s",
                                           "patch.pool_per_device=" + patched});
        };
        QVERIFY(runFor("false").totals.devices[1].failedMappings > 0);
        const Run apart = runFor("true");
        QVERIFY(apart.totals.devices[0].failedMappings > 0);
        QCOMPARE(apart.totals.devices[1].failedMappings, 0U);
        QCOMPARE(labelOf(apart.totals.pools.at(1), apart), "pool of disk");
        QVERIFY(anyHolds(apart.notes, "No such kernel exists"));
    }

    void aPoolForEachDeviceWorksOnATrace() {
        const auto trace = loadTrace(test::fixturePath("traces/crowded.txt.gz"));
        Scenario settings = machineOf(*trace).settings;
        const Totals shared = replayTrace(trace, settings, {}).replayed.totals;
        applySetting(settings, {"patch.pool_per_device", "true"});
        const Totals apart = replayTrace(trace, settings, {}).replayed.totals;
        QVERIFY(apart.failedMappings < shared.failedMappings);
        QVERIFY(apart.pools.size() > 1);
        for (std::size_t pool = 1; pool < apart.pools.size(); ++pool) {
            QCOMPARE(apart.pools[pool].peakSlots, apart.devices.at(apart.pools[pool].device).peakSlots);
        }
    }

    void aSettingThatCannotApplySaysWhy_data() {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("idleIn");
        QTest::addColumn<QString>("worksIn");
        const std::vector<std::array<const char*, 3>> rows{
            {"machine.page_size", "qemu-read", "arm64-kmalloc"},
            {"machine.coherent", "xen-dom0", "arm64-kmalloc"},
            {"machine.restricted_pool", "iommu", "raspberry-pi"},
            {"machine.scattered_percent", "iommu", "xen-dom0"},
            {"machine.iommu", "xen-dom0", "limited-device"},
            {"machine.dynamic", "xen-dom0", "raspberry-pi"},
            {"machine.pool", "protected-vm", "thunderbolt"},
            {"machine.swiotlb", "iommu", "xen-dom0"},
            {"machine.bus_limit", "iommu", "raspberry-pi"},
            {"workload.1.dma_bits", "iommu", "xen-dom0"},
            {"workload.untrusted", "raspberry-pi", "iommu"},
            {"workload.restricted", "iommu", "protected-vm"},
            {"init.force", "thunderbolt", "raspberry-pi"},
            {"patch.pool_per_device", "limited-device", "xen-dom0"}};
        for (const auto& [key, idleIn, worksIn] : rows) {
            QTest::newRow(key) << key << idleIn << worksIn;
        }
    }
    void aSettingThatCannotApplySaysWhy() {
        QFETCH(QString, key);
        QFETCH(QString, idleIn);
        QFETCH(QString, worksIn);
        const auto why = [&](const QString& name) {
            return whyNoEffect(test::scenarioWith(name.toStdString()), bootWith(name.toStdString()),
                               key.toStdString());
        };
        QVERIFY(!why(idleIn).empty());
        QCOMPARE(why(worksIn), "");
    }

    void aRunNotesWhatItIgnores() {
        const auto notesOf = [](const char* name, const char* setting) {
            return runWith(name, {setting, "run.until=1us"}).notes;
        };
        QVERIFY(anyHolds(notesOf("qemu-read", "machine.page_size=64K"), "machine.page_size has no effect"));
        QVERIFY(anyHolds(notesOf("xen-dom0", "machine.dynamic=true"), "never grows"));
        QVERIFY(anyHolds(notesOf("iommu", "machine.swiotlb=force"),
                         "force or noforce in swiotlb= has no effect"));
        QVERIFY(anyHolds(notesOf("qemu-read", "machine.dynamic=true"), "machine.dynamic has no effect"));
        QVERIFY(anyHolds(notesOf("wsl2-virtiofs", "mount.msize=8K"), "mount.options has no effect"));
        QVERIFY(!anyHolds(notesOf("arm64-kmalloc", "machine.page_size=64K"), "no effect"));
        QVERIFY(!anyHolds(notesOf("xen-dom0", "machine.dynamic=false"), "no effect"));
    }

    void hardwareIsSavedOnlyWhenSet() {
        const Scenario scenario = test::scenarioWith(
            "thunderbolt", {"machine.page_size=16384", "machine.iommu=passthrough", "machine.bus_limit=3G",
                            "machine.restricted_pool=0", "machine.coherent=false", "mount.untrusted=true"});
        QCOMPARE(parseScenario(toToml(scenario), "saved"), scenario);
        for (const char* word : {"page_size", "iommu", "trusted", "restricted", "coherent"}) {
            QVERIFY2(toToml(Scenario{}).find(word) == std::string::npos, word);
        }
    }

    void everyPlatformAndKernelKeepsTheRules() {
        Random random(12);
        std::set<BounceReason> reasons;
        for (const Platform& platform : platforms()) {
            for (const KnownKernel& kernel : kernelCatalog().kernels) {
                const Scenario scenario = randomScenario(platform.name, kernel.name, random);
                const std::string broken = brokenRule(scenario, reasons);
                QVERIFY2(broken.empty(), (broken + " in\n" + toToml(scenario)).c_str());
            }
        }
        QCOMPARE(reasons.size(), bounceReasonCount);
    }

    void thisMachineIsRecognised() {
        using namespace std::string_literals;
        const auto platformOf = [](const std::map<std::string, std::string>& files) {
            return machineWith(files).scenario.machine.platform;
        };
        const std::pair<const std::string, std::string> arm{"proc/cpuinfo",
                                                            "processor\t: 0\nCPU implementer\t: 0x41\n"};
        QCOMPARE(platformOf({}), "qemu");
        QCOMPARE(platformOf({arm}), "arm64");
        QCOMPARE(platformOf({arm, {"proc/device-tree/model", "Raspberry Pi 4 Model B Rev 1.4\0"s}}),
                 "raspberry-pi-4");
        QCOMPARE(platformOf({arm, {"proc/device-tree/model", "Raspberry Pi 5 Model B\0"s}}), "arm64");
        QCOMPARE(platformOf({arm,
                             {"proc/device-tree/reserved-memory/pool@80000000/compatible",
                              "restricted-dma-pool\0"s}}),
                 "protected-vm");
        QCOMPARE(platformOf({{"proc/xen/capabilities", "control_d\n"}}), "xen-dom0");
        QCOMPARE(
            platformOf({{"proc/xen/capabilities", "control_d\n"}, {"sys/hypervisor/guest_type", "PVH\n"}}),
            "qemu");
        const MachineConfig passing =
            machineWith({{"sys/kernel/iommu_groups/3/type", "identity\n"}}).scenario.machine;
        QCOMPARE(passing.platform, "iommu");
        QCOMPARE(passing.hardware.iommu, IommuMode::Passthrough);
        QCOMPARE(machineWith({arm, {"proc/self/smaps", "Size: 64 kB\nKernelPageSize:       16 kB\n"}})
                     .scenario.machine.hardware.pageSize,
                 16_KiB);
    }

    void aMountWithoutDmaIsNamed() {
        const ThisMachine machine = machineWith(
            {{"proc/mounts", "C:\\134 /mnt/c 9p rw,aname=drvfs;path=C:\\,msize=65536,trans=fd,rfd=5 0 0\n"}});
        QVERIFY(anyHolds(machine.warnings, "\"/mnt/c\" (trans=fd) does no DMA"));
        QVERIFY(anyHolds({machine.scenario.description}, "does no DMA"));
        QVERIFY(machineWith({{"proc/mounts", "share /mnt 9p rw,trans=virtio 0 0\n"}}).warnings.empty());
    }
};

BOUNCESCOPE_SUITE(MachinesTest)

} // namespace bouncescope

#include "machines_test.moc"
