#include "core/base/error.h"
#include "core/base/table_number.h"
#include "core/sources/ops/ops_reader.h"
#include "tests/support/suite.h"

namespace bouncescope {

class TableNumberTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view header =
        "op,cpu,id,orig_addr,size,min_align_mask,alloc_align_mask,dir,slot\n";

private slots:
    void aNumberIsTakenOnlyWithEveryDigit_data() {
        QTest::addColumn<QString>("outcome");
        for (const char* text : {"4096", "0x1000", "4.096E+03", "4,096e3", "4.09600E+03", "4096.00", "4096,0",
                                 "4,096", "4.096", "4\u00a0096", "4,096.00", "4.096,00"}) {
            QTest::newRow(text) << "4096";
        }
        QTest::newRow("0.00E+00") << "0";
        QTest::newRow("1.23456789012345E+14") << "123456789012345";
        for (const char* text :
             {"4.10E+03", "1E+03", "1.84466E+19", "1.8446612682000000000E+19", "1E+9999999999"}) {
            QTest::newRow(text) << "may have been rounded";
        }
        QTest::newRow("4.000") << "could mean 4 or 4000";
        for (const char* text : {"4.5", "4.0961E+03", "4E-03", "E3", "4E", "-1", "40,96", ".", "one"}) {
            QTest::newRow(text) << "is not a whole";
        }
    }
    void aNumberIsTakenOnlyWithEveryDigit() {
        QFETCH(QString, outcome);
        try {
            QCOMPARE(QString::number(parseTableNumber(QTest::currentDataTag(), ~0ULL)), outcome);
        } catch (const InputError& error) {
            QVERIFY2(QString(error.what()).startsWith(outcome), error.what());
        }
    }

    void aTableOfCallsMayComeFromASpreadsheet() {
        const std::string table = std::string(header) +
                                  "map,0.0,1,\"1,048,576\",4.096E+03,4.095E+03,0,to,-1.00\n"
                                  "map,0,2,4.29497E+09,4096,0,0,to,0\n";
        InputFile file("calls.csv", table, 1_MiB);
        OpsReader reader(file);
        const Op op = reader.next().value();
        QCOMPARE(op.need.size, 4_KiB);
        QCOMPARE(reader.recordedSlot(op), -1);
        try {
            reader.next();
            QFAIL("a rounded address was taken");
        } catch (const InputError& error) {
            QVERIFY2(
                QString(error.what())
                    .startsWith("calls.csv:3: orig_addr is \"4.29497E+09\", which may have been rounded"),
                error.what());
        }
    }
};

BOUNCESCOPE_SUITE(TableNumberTest)

} // namespace bouncescope

#include "table_number_test.moc"
