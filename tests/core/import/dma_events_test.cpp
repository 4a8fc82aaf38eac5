#include "core/analysis/sizing/sizing.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/output/text/trace_report.h"
#include "core/run/scenario/settings.h"
#include "core/sources/trace/trace_file.h"
#include "core/sources/trace/trace_run.h"
#include "core/sources/trace/traced_machine.h"
#include "tests/support/suite.h"

#include <fmt/format.h>

namespace bouncescope {

class DmaEventsTest : public QObject {
    Q_OBJECT
    using TracePointer = std::shared_ptr<const Trace>;

    static TracePointer fixture(const std::string& name) {
        return loadTrace(test::fixturePath("traces/" + name));
    }
    static TracePointer without(const std::string& name, const std::vector<std::string>& events) {
        InputFile file(test::fixturePath("traces/" + name), 16_MiB);
        std::string text;
        while (const auto line = file.nextLine()) {
            const auto isInLine = [&](const std::string& event) {
                return line->find(": " + event) != std::string_view::npos;
            };
            if (std::ranges::none_of(events, isInLine)) {
                text.append(*line).push_back('\n');
            }
        }
        return std::make_shared<const Trace>(readTraceText(text, name));
    }
    /// One task's events, a microsecond apart.
    static TracePointer made(const std::vector<std::string>& events) {
        std::string text;
        int tick = 0;
        for (const std::string& event : events) {
            text += fmt::format("dd-7 [000] ..... 1.{:06}: {}\n", ++tick, event);
        }
        return std::make_shared<const Trace>(readTraceText(text, "made"));
    }
    static std::string bounced(std::uint64_t physical, int size = 4096) {
        return fmt::format("swiotlb_bounced: dev_name: card dma_mask=ffffffff dev_addr={:x} size={} NORMAL",
                           physical, size);
    }
    static std::string mapped(std::uint64_t physical, std::uint64_t bus, int size = 4096,
                              std::string_view direction = "FROM_DEVICE") {
        return fmt::format("dma_map_phys: card dir={} dma_addr={:x} size={} phys_addr={:x} attrs=", direction,
                           bus, size, physical);
    }
    static std::string unmapped(std::uint64_t bus, std::string_view attributes = "") {
        return fmt::format("dma_unmap_phys: card dir=FROM_DEVICE dma_addr={:x} size=4096 attrs={}", bus,
                           attributes);
    }
    static bool notesSay(const TracePointer& trace, std::string_view words) {
        return traceJson(runOf(trace)).at("notes").dump().find(words) != std::string::npos;
    }
    static WhatIf replayedWith(const TracePointer& trace, const Assignment& change) {
        Scenario settings = machineOf(*trace).settings;
        applySetting(settings, change);
        return replayTrace(trace, settings, {});
    }

    static constexpr std::uint64_t high = 0x1'0000'0000;
    static constexpr std::uint64_t slot = 0x7000'0000;

private slots:
    void theEventsAloneGiveEveryBounceAndItsUnmap() {
        const auto json = traceJson(runOf(fixture("dma-events.txt.gz")));
        QCOMPARE(json.at("mappings"), 453);
        QCOMPARE(json.at("bounced_mappings"), 453);
        QCOMPARE(json.at("trace").at("unpaired_mappings"), 0);
        QCOMPARE(json.at("devices").size(), 2U);
        for (const auto& device : json.at("devices")) {
            QCOMPARE(device.at("never_freed"), 0);
            QCOMPARE(device.at("likely_leak"), false);
        }
        QVERIFY(json.at("pools").at(0).at("address").is_null());
    }

    void theyAgreeWithTheKprobesAndCountOnceBesideThem() {
        const std::string name = "dma-events-and-probes.txt.gz";
        const TracePointer probes = without(name, {"dma_"});
        QCOMPARE(probes->mappings.size(), 453U);
        for (const TracePointer& other :
             {fixture(name), without(name, {"map: ", "map_ret: ", "unmap: ", "copy: "})}) {
            const Totals expected = runOf(probes).totals;
            const Totals totals = runOf(other).totals;
            QCOMPARE(totals.mappings, expected.mappings);
            QCOMPARE(totals.peakSlots, expected.peakSlots);
            QCOMPARE(totals.copiedIn, expected.copiedIn);
            QCOMPARE(totals.copiedOut, expected.copiedOut);
            QVERIFY(std::ranges::equal(other->mappings, probes->mappings, {}, &TracedMapping::run,
                                       &TracedMapping::run));
        }
    }

    void everyFormAgrees_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("other");
        QTest::newRow("trace.dat") << "dma-events.txt.gz" << "dma-events.dat.gz";
        QTest::newRow("report") << "dma-events.txt.gz" << "dma-events.report.gz";
        QTest::newRow("FUSE") << "virtiofs.txt.gz" << "virtiofs.dat.gz";
    }
    /// The other forms were converted from the text, without its 9p events and its kprobes.
    void everyFormAgrees() {
        QFETCH(QString, text);
        QFETCH(QString, other);
        const auto expected =
            traceJson(runOf(without(text.toStdString(), {"9p_", "map: ", "map_ret: ", "unmap: ", "copy: "})));
        const auto json = traceJson(runOf(fixture(other.toStdString())));
        for (const char* field : {"devices", "messages", "latency_ns", "peak_slots", "bytes_copied_out"}) {
            QCOMPARE(json.at(field).dump(), expected.at(field).dump());
        }
    }

    void aListIsReadInEachSpelling_data() {
        QTest::addColumn<QString>("fields");
        QTest::newRow("kernel") << "card dir=TO_DEVICE dma_addrs={0x1000,0x3000} sizes={0x10,0x20} "
                                   "phys_addrs={0x1000,0x3000} attrs=";
        QTest::newRow("decimal") << "card dir=TO_DEVICE nents=2/2 ents=2/2 dma_addrs=4096 12288 sizes=16 32 "
                                    "phys_addrs=4096 12288 attrs=NO_WARN";
    }
    void aListIsReadInEachSpelling() {
        QFETCH(QString, fields);
        const TracePointer trace = made({"dma_map_sg: " + fields.toStdString()});
        QCOMPARE(trace->mappings.size(), 2U);
        QCOMPARE(trace->mappings[1].need.original, Address{0x3000});
        QCOMPARE(trace->mappings[1].need.size, 32_B);
        QCOMPARE(trace->mappings[1].route, Route::Direct);
    }

    void behindAnIommuNothingBounces() {
        const TracePointer trace = fixture("iommu.txt.gz");
        const auto json = traceJson(runOf(trace));
        QVERIFY(!trace->hasProbes);
        QCOMPARE(json.at("mappings"), 465);
        QCOMPARE(json.at("bounced_mappings"), 0);
        QCOMPARE(json.at("trace").at("damaged_events"), 0);
        QCOMPARE(sizePool(trafficOf(trace, machineOf(*trace).settings, {})).verdict,
                 SizingVerdict::NothingBounces);
        QCOMPARE(replayedWith(trace, {"machine.swiotlb", "force"}).replayed.totals.bouncedMappings, 0U);
    }

    void aReplayGivesTheKernelsSlotsAndASize() {
        const TracePointer trace = fixture("dma-events.txt.gz");
        QCOMPARE(replayedWith(trace, {"machine.kernel", "6.12"}).sameSlots, 453U);
        const Sizing sizing = sizePool(trafficOf(trace, machineOf(*trace).settings, {}));
        QCOMPARE(sizing.verdict, SizingVerdict::Advised);
        QCOMPARE(sizing.peak, runOf(trace).totals.peakSlots);
    }

    void forcingBouncesWhatWentDirect() {
        const TracePointer trace =
            made({mapped(0x5000, 0x5000), mapped(0x9000, 0x9000), unmapped(0x5000), unmapped(0x9000)});
        QCOMPARE(replayedWith(trace, {"machine.pool", "1M"}).replayed.totals.bouncedMappings, 0U);
        const Totals forced = replayedWith(trace, {"machine.swiotlb", "force"}).replayed.totals;
        QCOMPARE(forced.bouncedMappings, 2U);
        QCOMPARE(forced.peakSlots, 4U);
        QCOMPARE(forced.copiedOut, 8_KiB);
        QCOMPARE(forced.devices.at(0).heldMappings, 0U);
    }

    void copiesFollowTheSyncsAndTheAttributes() {
        const Totals totals =
            runOf(made({bounced(high), mapped(high, slot, 4096, "BIDIRECTIONAL"),
                        "dma_sync_single_for_cpu: card dir=BIDIRECTIONAL dma_addr=70000100 size=60",
                        "dma_sync_sg_for_device: card dir=BIDIRECTIONAL dma_addrs={0x70000000} sizes={0x10}",
                        "dma_sync_single_for_device: card dir=FROM_DEVICE dma_addr=70000000 size=500",
                        unmapped(slot, "WEAK_ORDERING|SKIP_CPU_SYNC")}))
                .totals;
        QCOMPARE(totals.copiedIn, 4096_B + 16_B);
        QCOMPARE(totals.copiedOut, 60_B);
    }

    void aFailureIsCountedAndItsListGivenBack() {
        const Totals totals =
            runOf(made({bounced(high), mapped(high, ~std::uint64_t{0}), bounced(high), bounced(high + 0x1000),
                        ("dma_map_sg_err: card dir=FROM_DEVICE "
                         "dma_addrs={0x100000000,0x100001000,0x100002000} err=-5 attrs=")}))
                .totals;
        QCOMPARE(totals.bouncedMappings, 3U);
        QCOMPARE(totals.failedMappings, 2U);
        QCOMPARE(totals.peakSlots, 2U);
        QCOMPARE(totals.devices.at(0).heldMappings, 0U);
    }

    void aListThatIsCutShortKeepsItsBounces() {
        const TracePointer trace =
            made({bounced(high), bounced(high + 0x1000), bounced(high + 0x2000),
                  ("dma_map_sg: card dir=FROM_DEVICE nents=1/4 ents=1/4 [TRUNCATED] dma_addrs={0x70000000} "
                   "sizes={0x1000} phys_addrs={0x100000000} attrs="),
                  ("dma_unmap_sg: card dir=FROM_DEVICE "
                   "phys_addrs={0x100000000,0x100001000,0x100002000,0x5000} attrs=")});
        const Totals totals = runOf(trace).totals;
        QCOMPARE(totals.peakSlots, 6U);
        QCOMPARE(totals.devices.at(0).heldMappings, 0U);
        QVERIFY(notesSay(trace, "leaves out 1 direct mapping"));
        QVERIFY(notesSay(trace, "a slot of the main pool: 2 mappings"));
    }

    void aTraceThatStartsMidRunKeepsEachMappingInOneSegment() {
        constexpr int segment = 256 * 1024;
        const TracePointer trace = made({unmapped(slot + 0x1000), bounced(high), mapped(high, slot + 0x3000),
                                         bounced(high, segment), mapped(high, slot + segment, segment)});
        QCOMPARE(trace->mappings[0].run.first, 6U);
        QCOMPARE(trace->mappings[1].run.first, 128U);
        QCOMPARE(trace->slotsHeldBefore(), 2U);
    }

    void aSlotThatIsGivenOutAgainWasFreed() {
        const TracePointer trace =
            made({bounced(high), mapped(high, slot), bounced(high, 64), mapped(high, slot + 0x800, 64)});
        QCOMPARE(runOf(trace).totals.peakSlots, 2U);
        QVERIFY(notesSay(trace, "missing for 1 mapping"));
    }

    void bouncesWithoutTheirTracepointAreRefused() {
        QVERIFY_THROWS_EXCEPTION(InputError, without("dma-events.txt.gz", {"swiotlb_bounced"}));
    }

    void fuseEventsGiveRequestsWithTheirMappings() {
        const Run run = runOf(fixture("virtiofs.txt.gz"));
        QCOMPARE(run.totals.requests, 11U);
        QCOMPARE(run.totals.messages.at(static_cast<std::size_t>(MessageKind::FuseReaddirplus)), 2U);
        QCOMPARE(run.trace->errorReplies, 1U);
        QCOMPARE(run.trace->gaps.unansweredRequests, 0U);
        QVERIFY(std::ranges::none_of(run.trace->requests, isBurst, &TracedRequest::kind));
    }

    void aCopyThatFollowsItsUnmapBelongsToTheMapping() {
        for (const TracePointer trace = fixture("virtiofs.txt.gz");
             const TracedMapping& mapping : trace->mappings) {
            QCOMPARE(Bytes{mapping.copiedOut},
                     mapping.direction == Direction::ToDevice ? 0_B : mapping.need.size);
        }
    }

    void fuseRequestsWithoutANumberEndInOrder() {
        const TracePointer trace =
            made({"fuse_request_send: connection 25 req 0 opcode 1 (FUSE_LOOKUP) len 44 ",
                  "fuse_request_send: connection=25 unique=0 opcode=15 len=80",
                  "fuse_request_end: connection 25 req 8 len 16 error -2",
                  "fuse_request_end: connection=25 unique=10 len=16 error=0"});
        QCOMPARE(trace->requests.at(1).kind, MessageKind::FuseRead);
        QCOMPARE(trace->requests.at(1).end, std::chrono::microseconds{3});
        QCOMPARE(trace->errorReplies, 1U);
    }
};

BOUNCESCOPE_SUITE(DmaEventsTest)

} // namespace bouncescope

#include "dma_events_test.moc"
