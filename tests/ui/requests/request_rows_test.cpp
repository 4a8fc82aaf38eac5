#include "core/base/error.h"
#include "tests/support/suite.h"
#include "ui/panels/requests/request_rows.h"
#include "ui/panels/requests/waterfall.h"

namespace bouncescope {

class RequestRowsTest : public QObject {
    Q_OBJECT

private slots:
    void aFilterMatchesEveryWord_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<bool>("matches");
        for (const char* text :
             {"", "TWALK", "walk clunk", "bounced >1ms", "< 3 ms", "#7", "retried exhausted"}) {
            QTest::addRow("'%s'", text) << text << true;
        }
        for (const char* text : {"Tclunk", "direct", "failed", "Twalk >2ms", "8", "fragmented"}) {
            QTest::addRow("'%s'", text) << text << false;
        }
    }

    void aFilterMatchesEveryWord() {
        QFETCH(QString, text);
        const RequestRecord record{.id = 7,
                                   .latency = std::chrono::milliseconds{2},
                                   .kind = MessageKind::Twalk,
                                   .bounced = true,
                                   .failure = FailureCause::Exhausted};
        QTEST(RequestFilter(text.toStdString()).matches(record), "matches");
    }

    void aDeviceIsFoundByItsNameOrAPartOfIt() {
        const std::vector<RunDevice> devices{{"9p"}, {"0000:00:07.0"}, {"Read"}};
        const RequestRecord onDisk{.device = 1, .kind = MessageKind::BlockRead};
        QVERIFY(RequestFilter("07.0", devices).matches(onDisk));
        QVERIFY(RequestFilter("9p 0000:00:07.0", devices).matches(onDisk));
        QVERIFY(!RequestFilter("9p", devices).matches(onDisk));
        QVERIFY2(!RequestFilter("read", devices).matches(onDisk),
                 "a whole name comes before a part of a message");
        QVERIFY_THROWS_EXCEPTION(InputError, RequestFilter("nvme", devices));
    }

    void aMeaninglessWordIsRefused() { QVERIFY_THROWS_EXCEPTION(InputError, RequestFilter("Twalk zebra")); }

    void aMillionRowsSortWhileTheOldOnesStay() {
        constexpr std::int64_t count = 1'000'000;
        auto run = std::make_shared<Run>();
        for (std::int64_t index = 1; index <= count; ++index) {
            run->requests.append({.id = static_cast<RequestId>(index),
                                  .end = Nanoseconds{index},
                                  .latency = Nanoseconds{index == 1234 ? 9999 : index % 100}});
        }
        Frame frame;
        frame.run = run;
        frame.instant.time = Nanoseconds{count - 10};
        RequestRows rows;
        rows.setFrame(frame, std::nullopt);
        QCOMPARE(rows.count(), std::size_t{count - 10});
        rows.setQuery({.filter = {}, .sortBy = RequestColumn::Latency, .descending = true});
        QCOMPARE(rows.at(0).id, 1U);
        QTRY_COMPARE_WITH_TIMEOUT(rows.at(0).id, 1234U, 120'000);
        rows.setQuery({});
        rows.setFrame(frame, TimeSpan{Nanoseconds{50}, Nanoseconds{59}});
        QCOMPARE(rows.count(), 10U);
    }

    void theWaterfallShowsWaitsAndSkipsEmptyPhases() {
        PhaseTimes phases;
        phases[Phase::LockWait] = Nanoseconds{100};
        phases[Phase::Host] = Nanoseconds{300};
        const auto bars = waterfallOf(phases);
        QCOMPARE(bars.size(), 2U);
        QCOMPARE(bars[0].phase, Phase::LockWait);
        QCOMPARE(bars[1].from, 0.25);
        QCOMPARE(bars[1].to, 1.0);
    }
};

BOUNCESCOPE_SUITE(RequestRowsTest)

} // namespace bouncescope

#include "request_rows_test.moc"
