#include "tests/support/suite.h"
#include "ui/panels/pool/slot_marks.h"
#include "ui/panels/pool/slot_painter.h"
#include "ui/panels/pool/slots_panel.h"

#include <QApplication>
#include <QBuffer>
#include <QHelpEvent>
#include <QPainter>
#include <QSignalSpy>
#include <QSvgGenerator>
#include <QToolTip>
#include <QWheelEvent>

#include <algorithm>

namespace bouncescope {
namespace {

Instant poolWith(SlotCount count, std::uint32_t areas, const std::vector<SlotRun>& runs) {
    Instant instant;
    instant.poolSlots = count;
    for (std::uint32_t area = 0; area < areas; ++area) {
        instant.areas.push_back({{area * (count / areas), count / areas}, 0, 64});
    }
    for (const SlotRun run : runs) {
        instant.held.push_back(
            OwnedRun{run, instant.nextRequest++, MessageKind::Tread, Direction::FromDevice});
        instant.usedSlots += run.length;
    }
    return instant;
}

QByteArray slotsAsSvg(const SlotScene& scene, const SlotScene* baseline = nullptr) {
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    QPainter painter(&generator);
    paintSlotMap(painter, {0, 0, 1880, 900}, scene, Theme::light(), baseline);
    painter.end();
    return buffer.data();
}

SlotGrid gridOf(const SlotsPanel& panel) {
    return panel.mapLayout().maps.back().grid;
}

void turnWheel(SlotsPanel& panel, QPointF point, int steps) {
    QWheelEvent event(point, panel.mapToGlobal(point), {}, {0, 120 * steps}, {}, {}, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&panel, &event);
}

void openWith(SlotsPanel& panel, const Instant& instant) {
    panel.resize(770, 195);
    panel.showInstant(Run(), instant);
    panel.show();
}

} // namespace

class SlotMapTest : public QObject {
    Q_OBJECT
private slots:
    void everySlotHasItsPlaceAndOneInUseShows_data() {
        QTest::addColumn<SlotCount>("count");
        for (const SlotCount count : {128U, 384U, 2048U, 32'768U, 34'816U, 524'288U, 2'097'152U}) {
            QTest::addRow("%u", count) << count;
        }
    }
    void everySlotHasItsPlaceAndOneInUseShows() {
        QFETCH(SlotCount, count);
        const SlotGrid grid({5, 7, 640, 120}, count);
        for (const SlotIndex slot : {0U, 127U, count / 3, count - 1}) {
            QVERIFY(grid.slotAt(grid.rectOf(slot).center()) == slot);
            QImage image(640, 130, QImage::Format_RGB32);
            image.fill(Theme::dark().panel);
            const SlotScene scene = slotSceneOf(Run(), poolWith(count, 1, {{slot, 1}}));
            const SlotLayout layout = layOutSlots(image.rect(), scene, nullptr, SlotMedium::Window);
            QPainter painter(&image);
            paintSlotMaps(painter, layout, Theme::dark());
            const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
            QVERIFY(std::count(pixels, pixels + 640 * 130, Theme::dark().fromDevice.rgb()) >= 4);
        }
    }

    void theMapFollowsAPatchedSegment() {
        for (const SlotCount segment : {32U, 512U, 2048U}) {
            Instant instant = poolWith(4096, 1, {{segment - 1, 1}});
            instant.totals.pools.push_back({.geometry = {4096, 1, {}, segment}});
            const SlotScene scene = slotSceneOf(Run(), instant);
            const SlotGrid grid =
                layOutSlots({0, 0, 770, 195}, scene, nullptr, SlotMedium::Window).maps.back().grid;
            QCOMPARE(grid.window().count, 4096 / segment);
            for (const SlotIndex slot : {0U, segment - 1, segment, 4095U}) {
                QVERIFY(grid.slotAt(grid.rectOf(slot).center()) == slot);
            }
            QVERIFY(describeSlot(scene, segment, {}).contains("segment 1,"));
            QVERIFY(!ownerNear(scene, segment, 4));
            QVERIFY(slotsAsSvg(scene).contains(QByteArray::number(segment) + "-slot segment"));
        }
    }

    void aHugeBrokenUpPoolIsASmallVectorPicture() {
        std::vector<SlotRun> runs;
        for (SlotIndex slot = 0; slot < 2'097'152; slot += 37) {
            runs.push_back({slot, 1});
        }
        const QByteArray svg = slotsAsSvg(slotSceneOf(Run(), poolWith(2'097'152, 256, runs)));
        QVERIFY(svg.size() < 500'000);
        QVERIFY(!svg.contains("<image") && svg.contains("56,680 in use") && svg.contains("from device"));
    }

    void manyScatteredRunsShowAsTheShareThatTheyAre() {
        std::vector<SlotRun> runs;
        for (SlotIndex slot = 0; slot < 526'336; slot += 4) {
            runs.push_back({slot, 1});
        }
        const SlotGrid grid({0, 0, 770, 170}, 526'336);
        const std::vector<SlotMarks> marks = marksOf(poolWith(526'336, 1, runs).held, grid, 1);
        QCOMPARE(marks.size(), std::size_t{1});
        QCOMPARE(marks[0].shade, trailShades * 3 / 4);
        QVERIFY(marks[0].rects.size() < 2 * mostSlotMarks);
        QVERIFY(std::ranges::all_of(marks[0].rects,
                                    [&grid](const QRectF& rect) { return grid.rect().contains(rect); }));
    }

    void theTrailFadesWithAge() {
        std::vector<OwnedRun> trail(2, OwnedRun{{0, 8}});
        trail[0].age = trailRequests - 1;
        const std::vector<SlotMarks> marks = marksOf(trail, SlotGrid({0, 0, 770, 170}, 32'768), 1);
        QCOMPARE(marks.size(), std::size_t{2});
        QCOMPARE(marks.front().shade, trailShades - 1);
        QCOMPARE(marks.back().shade, 0);
    }

    void aMapWithNothingToShowSaysWhy() {
        Run run;
        QCOMPARE(slotSceneOf(run, {}).darkHeadline, "No pool");
        QVERIFY(!slotSceneOf(run, poolWith(128, 1, {})).dark());
        run.epochs = std::make_shared<const std::vector<Epoch>>(1);
        QCOMPARE(slotSceneOf(run, poolWith(128, 1, {})).darkHeadline, "Nothing bounces");
        QVERIFY(!slotSceneOf(run, poolWith(128, 1, {{3, 1}})).dark());
        run.coverage.slotsAndCopies = false;
        QCOMPARE(slotSceneOf(run, {}).darkHeadline, "Slots not recorded");
    }

    void theLastFailureIsNamedOnTheMap() {
        Instant instant = poolWith(128, 1, {{0, 127}});
        instant.lastFailure = MappingFailure{FailureCause::Exhausted, {}, smallestPage, 2, 127, 128, 1};
        QVERIFY(slotsAsSvg(slotSceneOf(Run(), instant)).contains("Exhausted"));
    }

    void hoverNamesTheOwnerAndAClickSelectsIt() {
        SlotsPanel panel;
        openWith(panel, poolWith(524'288, 8, {{100, 2}, {300'000, 1}}));
        const QSignalSpy chosen(&panel, &SlotsPanel::requestChosen);
        const QPoint nearMiss = gridOf(panel).rectOf(300'000).center().toPoint() + QPoint(1, 1);
        QHelpEvent hover(QEvent::ToolTip, nearMiss, panel.mapToGlobal(nearMiss));
        QApplication::sendEvent(&panel, &hover);
        QVERIFY(QToolTip::text().contains("Held by request 2, Tread") && QToolTip::text().contains("area 4"));
        QTest::mouseClick(&panel, Qt::LeftButton, {}, gridOf(panel).rectOf(200'000).center().toPoint());
        QCOMPARE(chosen.size(), 0);
        QTest::mouseClick(&panel, Qt::LeftButton, {}, nearMiss);
        QCOMPARE(chosen.size(), 1);
        QCOMPARE(chosen[0][0].value<RequestId>(), RequestId{2});
    }

    void theWheelKeepsItsSegmentUnderThePointerAndADragPans() {
        SlotsPanel panel;
        openWith(panel, poolWith(32'768, 4, {{19'000, 20}}));
        const QSignalSpy chosen(&panel, &SlotsPanel::requestChosen);
        const QPoint point = gridOf(panel).rectOf(19'010).center().toPoint();
        for (int step = 0; step < 5; ++step) {
            turnWheel(panel, point, 1);
            QCOMPARE(*gridOf(panel).slotAt(point) / segmentSlots, 19'010 / segmentSlots);
        }
        const SegmentWindow before = gridOf(panel).window();
        QCOMPARE(before.count, 8U);
        const QPoint grip = gridOf(panel).rectOf(19'010).center().toPoint();
        QTest::mousePress(&panel, Qt::LeftButton, {}, grip);
        QTest::mouseMove(&panel, grip - QPoint(0, 60));
        QTest::mouseRelease(&panel, Qt::LeftButton, {}, grip - QPoint(0, 60));
        QVERIFY(gridOf(panel).window().first > before.first);
        QCOMPARE(chosen.size(), 0);
        turnWheel(panel, point, -20);
        QCOMPARE(gridOf(panel).window().count, 256U);
    }

    void theKeyboardZoomsPansAndSelects() {
        SlotsPanel panel;
        openWith(panel, poolWith(32'768, 1, {{19'000, 20}, {19'020, 2}}));
        const QSignalSpy chosen(&panel, &SlotsPanel::requestChosen);
        QTest::keyClicks(&panel, "++++++++++");
        QCOMPARE(gridOf(panel).shown().first, 18'944U);
        QTest::keyClick(&panel, Qt::Key_Down);
        QCOMPARE(gridOf(panel).shown().first, 19'072U);
        QTest::keyClick(&panel, Qt::Key_0);
        QCOMPARE(gridOf(panel).shown().length, 32'768U);
        panel.setSelectedRequest(1);
        QTest::keyClick(&panel, Qt::Key_Return);
        QCOMPARE(chosen.at(0)[0].value<RequestId>(), RequestId{2});
    }

    void aBaselineStandsOnTheLeftAndIsNotSelectable() {
        SlotsPanel panel;
        const Run run;
        const Instant baseline = poolWith(2048, 1, {{0, 2048 / 16}});
        openWith(panel, poolWith(32'768, 1, {}));
        panel.showBaseline(&run, &baseline);
        const SlotLayout layout = panel.mapLayout();
        QCOMPARE(layout.maps.at(0).letter + layout.maps.at(1).letter, "AB");
        QVERIFY(layout.maps[0].grid.rect().right() < layout.maps[1].grid.rect().left());
        const QSignalSpy chosen(&panel, &SlotsPanel::requestChosen);
        QTest::mouseClick(&panel, Qt::LeftButton, {}, layout.maps[0].grid.rectOf(60).center().toPoint());
        QCOMPARE(chosen.size(), 0);
        panel.showBaseline(nullptr, nullptr);
        QCOMPARE(panel.mapLayout().maps.size(), std::size_t{1});
    }
};

BOUNCESCOPE_SUITE(SlotMapTest)

} // namespace bouncescope

#include "slot_map_test.moc"
