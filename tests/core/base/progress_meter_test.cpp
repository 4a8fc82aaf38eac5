#include "core/base/progress_meter.h"
#include "tests/support/suite.h"

namespace bouncescope {

class ProgressMeterTest : public QObject {
    Q_OBJECT

    static ProgressMeter::Clock::time_point at(int milliseconds) {
        return ProgressMeter::Clock::time_point(std::chrono::milliseconds{milliseconds});
    }

private slots:
    void theRateAndTheTimeLeftComeAfterASecond() {
        ProgressMeter meter(at(0));
        meter.note({0.001, 1000, "requests"});
        QCOMPARE(meter.read(at(200)).text, "0%");
        meter.note({0.011, 2'470'000, "requests"});
        QCOMPARE(meter.read(at(2200)).text, "1%, 1,200,000 requests/s, 3 min left");
    }

    void workOfUnknownLengthShowsTheTimeSoFar() {
        ProgressMeter meter(at(0));
        QCOMPARE(meter.read(at(200)).text, "");
        QCOMPARE(meter.read(at(5000)).text, "5 s so far");
    }

    void aNewStretchOfWorkHasItsOwnSpeed() {
        ProgressMeter meter(at(0));
        meter.note({0.9});
        QCOMPARE(meter.read(at(90'000)).text, "90%, 10 s left");
        meter.note({0.25});
        QCOMPARE(meter.read(at(91'000)).text, "25%, 91 s so far");
        meter.note({0.5});
        QCOMPARE(meter.read(at(93'000)).text, "50%, 4 s left");
    }
};

BOUNCESCOPE_SUITE(ProgressMeterTest)

} // namespace bouncescope

#include "progress_meter_test.moc"
