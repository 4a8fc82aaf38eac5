#include "core/base/error.h"
#include "core/output/text/trace_report.h"
#include "core/sources/trace/event_line.h"
#include "core/sources/trace/trace_file.h"
#include "core/sources/trace/trace_run.h"
#include "tests/support/suite.h"

#include <random>

namespace bouncescope {

class TraceReaderTest : public QObject {
    Q_OBJECT
    static std::string unpacked(const std::string& name) {
        return InputFile(test::fixturePath("traces/" + name), 16_MiB).readAll();
    }
    static Run runOfBytes(const std::string& content) {
        InputFile file("made", content, 16_MiB);
        return runOf(std::make_shared<const Trace>(readTrace(file)));
    }
    /// One line of ftrace text, at `tick` microseconds.
    static std::string line(int tick, const std::string& event, const std::string& task = "dd-7") {
        return task + " [000] ..... 1." + std::to_string(100'000 + tick) + ": " + event + '\n';
    }
    static std::string mapped(int tick, const std::string& device, const std::string& tlb) {
        return line(tick,
                    "map: (f) dev=\"" + device + "\" pool=0x100000 orig=0x5010 size=4096 align=0x0 dir=1") +
               line(tick, "map_ret: (f <- g) tlb=" + tlb);
    }
    static std::string unmapped(int tick, const std::string& tlb) {
        return line(tick, "unmap: (f) tlb=" + tlb + " size=4096 dir=1");
    }

private slots:
    void countsEqualWhatASearchFinds_data() {
        QTest::addColumn<QString>("file");
        for (const char* file :
             {"pool-full.txt.gz", "pool-full.report.gz", "crowded.txt.gz", "four-cpus.txt.gz"}) {
            QTest::newRow(file) << file;
        }
    }
    void countsEqualWhatASearchFinds() {
        QFETCH(QString, file);
        const std::string text = unpacked(file.toStdString());
        const auto found = [bytes = QByteArray::fromStdString(text)](const char* word) {
            return static_cast<std::uint64_t>(bytes.count(word));
        };
        const Totals totals = runOfBytes(text).totals;
        QCOMPARE(totals.requests, found("9p_client_req"));
        QCOMPARE(totals.messages.at(static_cast<std::size_t>(MessageKind::Tread)),
                 found("request P9_TREAD "));
        QCOMPARE(totals.bouncedMappings, found("swiotlb_bounced"));
        QCOMPARE(totals.failedMappings, found("tlb=0xffffffffffffffff"));
    }

    void everyFormOfOneTraceAgrees() {
        const auto expected = traceJson(runOfBytes(unpacked("pool-full.txt.gz")));
        QCOMPARE(expected.at("failed_requests"), 1);
        QCOMPARE(expected.at("peak_slots"), 126);
        for (const char* file : {"pool-full.report.gz", "pool-full.v6.dat.gz", "pool-full.v7.dat.gz"}) {
            QCOMPARE(traceJson(runOfBytes(unpacked(file))).dump(), expected.dump());
        }
    }

    void whatStockEventsDoNotHoldIsNull() {
        const auto json = traceJson(runOfBytes(unpacked("stock.txt.gz")));
        QCOMPARE(json.at("basis"), "measured");
        QVERIFY(json.at("latency_ns").at("p50") > 0);
        for (const char* field : {"peak_slots", "bytes_copied_in", "failed_mappings", "failed_requests",
                                  "retries", "system_ns", "phases_ns", "bound_by", "boot"}) {
            QVERIFY2(json.at(field).is_null(), field);
        }
    }

    void aLineIsReadWhateverPrecedesItsTime_data() {
        QTest::addColumn<QString>("prefix");
        QTest::newRow("ftrace") << "      dd-146     [003] d..1.     5.285260: ";
        QTest::newRow("report") << "      dd-146   [003]     5.285260: ";
        QTest::newRow("report -l") << "  dd-146     3dN.1.    5.285260: ";
        QTest::newRow("nanoseconds") << "  dd-146 [003] 5.285260000: ";
        QTest::newRow("tgid") << "  dd-146  (    140) [003] d..1. 5.285260: ";
        QTest::newRow("instance") << "mine:   dd-146 [003] 5.285260: ";
        QTest::newRow("odd name") << " a-1 [2] u4:1-146 [003] ..... 5.285260: ";
    }
    void aLineIsReadWhateverPrecedesItsTime() {
        QFETCH(QString, prefix);
        TraceEvent event;
        const std::string text = prefix.toStdString() + "unmap: (f) tlb=0x800 size=9 dir=2";
        QCOMPARE(readEventLine(text, event), LineReading::Event);
        QCOMPARE(event.kind, TraceEventKind::Unmap);
        QCOMPARE(event.pid, 146U);
        QCOMPARE(event.cpu, CpuId{3});
        QCOMPARE(event.time, std::chrono::microseconds{5'285'260});
        QCOMPARE(event.address, 0x800U);
    }

    void colourCodesAndNoBreakSpacesChangeNothing() {
        const std::string plain = unpacked("stock.txt.gz");
        QByteArray decorated = QByteArray::fromStdString(plain);
        decorated.replace(" tag ", "\u00a0tag\u00a0")
            .replace("swiotlb_bounced", "\x1b[01;31mswiotlb_bounced\x1b[m");
        QCOMPARE(traceJson(runOfBytes(decorated.toStdString())).dump(), traceJson(runOfBytes(plain)).dump());
    }

    void gapsAreReported_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("note");
        const std::string whole = mapped(0, "a", "0x100000") + unmapped(1, "0x100000");
        const auto row = [](const char* name, const std::string& text, const char* note) {
            QTest::newRow(name) << QByteArray::fromStdString(text) << note;
        };
        row("header", "# entries-in-buffer/entries-written: 3/10   #P:1\n" + whole, "lost 7 events");
        row("pipe", whole + "CPU:0 [LOST 12 EVENTS]\n", "lost 12 events");
        row("report", "CPU:1 [34 EVENTS DROPPED]\n" + whole, "lost 34 events");
        row("uncounted", "CPU:1 [EVENTS DROPPED]\n" + whole, "without counting");
        row("cut at a line", "# entries-in-buffer/entries-written: 5/5\n" + whole, "announces 2 more events");
        row("cut in a line", whole.substr(0, whole.size() - 9), "middle of its last line");
        row("damaged", whole + line(2, "unmap: (f) tlb=zz") + whole,
            "1 line could not be read, starting at line 4");
        row("mid-run", unmapped(0, "0x108000") + whole, "at least 2 slots already in use");
        row("stray reply", whole + line(2, "9p_client_res: client 1 response P9_TREAD tag  0 err 0"),
            "1 response");
        row("missed unmap", mapped(0, "a", "0x100800") + whole, "missing for 1 mapping");
        row("never freed", mapped(0, "a", "0x100000"), "ends with 2 slots taken");
    }
    void gapsAreReported() {
        QFETCH(QByteArray, text);
        QFETCH(QString, note);
        const QString notes =
            QString::fromStdString(traceJson(runOfBytes(text.toStdString())).at("notes").dump());
        QVERIFY2(notes.contains(note), qPrintable(notes));
    }

    void anotherDevicesInterruptIsNoPartOfARequest() {
        const auto run = runOfBytes(mapped(0, "card", "0x100000") + mapped(1, "card", "0x101000") +
                                    line(10, "9p_client_req: client 1 request P9_TREAD tag  0") +
                                    mapped(11, "share", "0x102000") + mapped(12, "card", "0x103000") +
                                    line(30, "9p_client_res: client 1 response P9_TREAD tag  0 err 0"));
        QCOMPARE(run.details->request(2)->record.kind, MessageKind::Tread);
        QCOMPARE(run.details->request(2)->mappings.size(), 1U);
        QCOMPARE(traceJson(run).at("latency_ns").at("max"), 20'000);
    }

    void anInstantHoldsTheSlotsOfItsRequests() {
        const auto run = runOf(loadTrace(builtInTraceNames().front()));
        std::uint64_t visited = 0;
        run.details->forEachRequest({}, run.end, [&](const RequestDetail& request) {
            ++visited;
            const Instant instant = run.details->instantAt(request.mappings.front().freedAt - Nanoseconds{1});
            SlotCount held = 0;
            for (const OwnedRun& owned : instant.held) {
                held += owned.request == request.record.id ? owned.run.length : 0;
            }
            return held > 0 && held == instant.usedSlots && held == instant.areas.at(0).used &&
                   instant.inFlight.at(0).id == request.record.id &&
                   run.details->request(request.record.id) == request;
        });
        QCOMPARE(visited, run.totals.requests);
        QVERIFY(run.details->instantAt(run.end).totals == run.totals);
    }

    void whatIsNoTraceIsRefusedByName_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("message");
        QTest::newRow("empty") << QByteArray() << "is empty";
        QTest::newRow("log") << QByteArray("[  1.5] swiotlb buffer is full\n") << "not ftrace text";
        QTest::newRow("other events")
            << QByteArray("sh-1 [000] 1.5: sched_wakeup: x\n") << "none about bounces";
        QTest::newRow("ticks") << QByteArray("sh-1 [000] ..... 123456: map: x\n")
                               << "made:1: its times are not";
        QTest::newRow("counters") << QByteArray("# bouncescope: mode=counters\n") << "counter samples";
        for (const char* file : {"pool-full.v6.dat.gz", "pool-full.v7.dat.gz"}) {
            const auto dat = QByteArray::fromStdString(unpacked(file));
            QTest::newRow(file) << dat.left(dat.size() / 2) << "cut short or damaged";
        }
    }
    void whatIsNoTraceIsRefusedByName() {
        QFETCH(QByteArray, content);
        QFETCH(QString, message);
        try {
            runOfBytes(content.toStdString());
            QFAIL("it was read");
        } catch (const InputError& error) {
            QVERIFY2(QString(error.what()).contains(message), error.what());
        }
    }

    void damageGivesASoundRunOrAMessage() {
        std::mt19937 random(5);
        for (const char* file : {"pool-full.txt.gz", "pool-full.v6.dat.gz"}) {
            const std::string whole = unpacked(file);
            int read = 0;
            for (int round = 0; round < 20; ++round) {
                std::string content = whole;
                for (int flip = 0; flip < 5; ++flip) {
                    content[random() % content.size()] = static_cast<char>('0' + random() % 10);
                }
                try {
                    const auto run = runOfBytes(content);
                    const Instant middle = run.details->instantAt(run.end / 2);
                    QVERIFY(middle.usedSlots <= run.totals.peakSlots);
                    ++read;
                } catch (const InputError& error) {
                    QVERIFY(QString(error.what()).startsWith("made:"));
                }
            }
            QVERIFY(read > 0);
        }
    }
};

BOUNCESCOPE_SUITE(TraceReaderTest)

} // namespace bouncescope

#include "trace_reader_test.moc"
