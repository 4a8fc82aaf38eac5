#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/parse.h"
#include "tests/support/suite.h"

#include <rapidcheck.h>

namespace bouncescope {

class ParseTest : public QObject {
    Q_OBJECT
private slots:
    void sizesAreReadAsPeopleWriteThem_data() {
        QTest::addColumn<quint64>("bytes");
        QTest::newRow("64M") << quint64{64} * 1024 * 1024;
        QTest::newRow("64 MiB") << quint64{64} * 1024 * 1024;
        QTest::newRow(" 1.5kb ") << quint64{1536};
        QTest::newRow("4096") << quint64{4096};
        QTest::newRow("0x1000") << quint64{4096};
    }
    void sizesAreReadAsPeopleWriteThem() {
        QFETCH(quint64, bytes);
        QCOMPARE(parseBytes(QTest::currentDataTag()).count(), bytes);
    }

    void fractionsOfASecondAreExact() {
        QCOMPARE(parseTime("0.3 s").count(), 300'000'000);
        QCOMPARE(parseTime("91.5 µs").count(), 91'500);
    }

    void nonsenseIsRefused() {
        for (const char* text : {"", "M", "-1", "1.2.3K", "1.5", "1,5M", "99999999999999T"}) {
            QVERIFY_THROWS_EXCEPTION(InputError, parseBytes(text));
        }
        QVERIFY_THROWS_EXCEPTION(InputError, parseTime("300"));
    }

    void exactTextsReadBack() {
        QVERIFY(rc::check([](std::uint32_t number, std::uint16_t factor) {
            const std::uint64_t value = std::uint64_t{number} * factor;
            RC_ASSERT(parseBytes(exactBytes(Bytes{value})).count() == value);
            const Nanoseconds time{static_cast<std::int64_t>(value)};
            RC_ASSERT(parseTime(exactTime(time)).count() == time.count());
        }));
    }

    void figuresKeepThreeDigits() {
        QCOMPARE(formatTime(Nanoseconds{23'282'000'000}), "23.3 s");
        QCOMPARE(formatTime(Nanoseconds{999'900}), "1 ms");
        QCOMPARE(formatBytes(513_KiB), "513 KiB");
        QCOMPARE(formatCount(1'048'576), "1,048,576");
    }
};

BOUNCESCOPE_SUITE(ParseTest)

} // namespace bouncescope

#include "parse_test.moc"
