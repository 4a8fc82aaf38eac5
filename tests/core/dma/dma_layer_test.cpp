#include "core/machine/dma/dma_layer.h"
#include "tests/support/suite.h"

namespace bouncescope {

class DmaLayerTest : public QObject {
    Q_OBJECT
private slots:
    void copiesFollowTheDirection_data() {
        QTest::addColumn<int>("direction");
        QTest::addColumn<bool>("syncsIn");
        QTest::addColumn<bool>("syncsOut");
        QTest::newRow("to device") << static_cast<int>(Direction::ToDevice) << true << false;
        QTest::newRow("from device") << static_cast<int>(Direction::FromDevice) << false << true;
        QTest::newRow("both ways") << static_cast<int>(Direction::Bidirectional) << true << true;
    }
    void copiesFollowTheDirection() {
        QFETCH(int, direction);
        QFETCH(bool, syncsIn);
        QFETCH(bool, syncsOut);
        DmaLayer dma(boot({.cmdline = "swiotlb=force"}));
        Mapping mapping{Address{0x1000}, 3000_B, static_cast<Direction>(direction)};
        dma.map(mapping, {.path = DirectPath{.forced = true}}, 0);
        QCOMPARE(mapping.copiedIn, 3000_B);
        QCOMPARE(DmaLayer::syncForDevice(mapping, 100_B), syncsIn ? 100_B : 0_B);
        QCOMPARE(DmaLayer::syncForCpu(mapping, 100_B), syncsOut ? 100_B : 0_B);
        QCOMPARE(dma.pools().used(), 2U);
        dma.unmap(mapping);
        QCOMPARE(dma.pools().used(), 0U);
    }

    void onlyABufferBeyondTheMaskBounces() {
        DmaLayer dma(boot({.memory = 8_GiB}));
        Mapping within{Address{0xfffff000}, 4096_B};
        Mapping beyond{Address{0xfffff000}, 4097_B};
        dma.map(within, {.mask = {32}}, 0);
        dma.map(beyond, {.mask = {32}}, 0);
        QCOMPARE(within.route, Route::Direct);
        QCOMPARE(DmaLayer::syncForDevice(within, 1_B), 0_B);
        QCOMPARE(beyond.route, Route::Bounced);
        QCOMPARE(beyond.reason, BounceReason::Mask);
    }
};

BOUNCESCOPE_SUITE(DmaLayerTest)

} // namespace bouncescope

#include "dma_layer_test.moc"
