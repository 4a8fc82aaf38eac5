#include "ui/panels/pool/slots_panel.h"

#include "ui/kit/paint/header_note.h"
#include "ui/panels/pool/slot_legend.h"
#include "ui/panels/pool/slot_painter.h"

#include <QApplication>
#include <QHelpEvent>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QStringList>
#include <QToolTip>
#include <QWheelEvent>

#include <algorithm>
#include <set>

namespace bouncescope {
namespace {

constexpr auto slotsHelp =
    "Every slot of the bounce pool. Wheel, + and - zoom; drag or the arrows pan; 0 shows all. "
    "A click or Enter selects a request that holds slots.";

/// On a large map a run is thinner than the pointer is steady, so a near miss counts.
std::optional<SlotOwner> ownerUnder(const SlotMapPlace& place, QPointF point) {
    const QSizeF cell = place.grid.cell();
    const std::optional<SlotIndex> slot = place.grid.slotAt(point);
    if (!slot || place.scene->dark()) {
        return std::nullopt;
    }
    std::optional<SlotOwner> found;
    const auto lines = static_cast<int>(3 / cell.height());
    for (int tried = 0; tried <= 2 * lines && !(found && found->holds); ++tried) {
        const int offset = tried % 2 == 0 ? tried / 2 : -(tried + 1) / 2;
        if (const auto near = place.grid.slotAt(point + QPointF(0, offset * cell.height()))) {
            const auto owner = ownerNear(*place.scene, *near, static_cast<SlotCount>(3 / cell.width()));
            found = owner && (!found || owner->holds) ? owner : found;
        }
    }
    return found;
}

} // namespace

SlotsPanel::SlotsPanel(QWidget* parent) : QWidget(parent) {
    setAccessibleName("Slot map");
    setToolTip(slotsHelp);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    scene_.darkHeadline = "Booting";
    scene_.darkReason = "The pool appears here when the run starts.";
}

void SlotsPanel::showInstant(const Run& run, const Instant& instant) {
    SlotScene next = slotSceneOf(run, instant);
    next.selected = scene_.selected;
    if (next == scene_) {
        return;
    }
    if (next.poolSlots < scene_.poolSlots) {
        window_ = {};
    }
    scene_ = std::move(next);
    setAccessibleDescription(
        QStringList{scene_.summary(), scene_.darkReason, scene_.failure}.join(' ').trimmed());
    if (!header_.isNull()) {
        header_->setText(scene_.summary());
    }
    update();
}

void SlotsPanel::showBaseline(const Run* run, const Instant* instant) {
    std::optional<SlotScene> next;
    if (run != nullptr && instant != nullptr) {
        next = slotSceneOf(*run, *instant);
    }
    if (next != baseline_) {
        baseline_ = std::move(next);
        update();
    }
}

void SlotsPanel::setSelectedRequest(std::optional<RequestId> request) {
    if (request != scene_.selected) {
        scene_.selected = request;
        update();
    }
}

QWidget* SlotsPanel::headerWidget() {
    if (header_.isNull()) {
        header_ = new HeaderNote;
        header_->setText(scene_.summary());
        connect(this, &QObject::destroyed, header_, &QObject::deleteLater);
    }
    return header_;
}

SlotLayout SlotsPanel::mapLayout() const {
    return layOutSlots(rect(), scene_, baseline_ ? &*baseline_ : nullptr, SlotMedium::Window, window_);
}

bool SlotsPanel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), tipAt(help->pos()), this);
        return true;
    }
    if (event->type() == QEvent::ShortcutOverride && takesKey(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    return QWidget::event(event);
}

void SlotsPanel::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = Theme::of(palette());
    const SlotLayout places = mapLayout();
    QPainter painter(this);
    paintSlotMaps(painter, places, theme);
    paintSlotLegend(painter, places, zoomedIn() ? "drag to pan" : "wheel to zoom", theme);
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        Canvas(painter, theme).box(places.maps.back().grid.rect(), 2, {}, withAlpha(theme.accent, 0.7));
    }
}

void SlotsPanel::wheelEvent(QWheelEvent* event) {
    wheelRemainder_ += event->angleDelta().y();
    if (const int steps = wheelRemainder_ / QWheelEvent::DefaultDeltasPerStep; steps != 0) {
        wheelRemainder_ %= QWheelEvent::DefaultDeltasPerStep;
        setWindow(mapAt(event->position()).grid.zoomed(steps, event->position()));
    }
}

void SlotsPanel::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        drag_ = Drag{event->position(), mapAt(event->position()).grid};
    }
}

void SlotsPanel::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    if (drag_ && event->buttons().testFlag(Qt::LeftButton)) {
        drag_->moved =
            drag_->moved || (point - drag_->start).manhattanLength() >= QApplication::startDragDistance();
        if (drag_->moved && zoomedIn()) {
            setCursor(Qt::ClosedHandCursor);
            setWindow(drag_->grid.dragged(point - drag_->start));
        }
        return;
    }
    const SlotMapPlace place = mapAt(point);
    const Qt::CursorShape resting = zoomedIn() ? Qt::OpenHandCursor : Qt::ArrowCursor;
    setCursor(place.scene == &scene_ && ownerUnder(place, point) ? Qt::PointingHandCursor : resting);
    if (QToolTip::isVisible()) {
        QToolTip::showText(event->globalPosition().toPoint(), tipAt(point), this);
    }
}

void SlotsPanel::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !drag_) {
        return;
    }
    const bool clicked = !drag_->moved;
    drag_.reset();
    unsetCursor();
    // A's requests are not those of the other panels.
    if (const SlotMapPlace place = mapAt(event->position()); clicked && place.scene == &scene_) {
        if (const auto owner = ownerUnder(place, event->position())) {
            emit requestChosen(owner->run.request);
        }
    }
}

void SlotsPanel::keyPressEvent(QKeyEvent* event) {
    if (!takesKey(*event)) {
        QWidget::keyPressEvent(event);
        return;
    }
    const SlotGrid grid = mapLayout().maps.back().grid;
    const std::int64_t column = grid.segmentsPerColumn();
    const int key = event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomOnActivity(key == Qt::Key_Minus ? -1 : 1);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        chooseNextRequest();
    } else if (key == Qt::Key_0) {
        setWindow({});
    } else {
        const std::int64_t distance = key == Qt::Key_Up || key == Qt::Key_Down ? (column + 7) / 8 : column;
        setWindow(grid.moved(key == Qt::Key_Up || key == Qt::Key_Left ? -distance : distance));
    }
}

SlotMapPlace SlotsPanel::mapAt(QPointF point) const {
    const SlotLayout places = mapLayout();
    return point.x() < width() / 2.0 ? places.maps.front() : places.maps.back();
}

/// With the whole pool in view there is nothing to pan, so the arrows go on stepping the run.
bool SlotsPanel::takesKey(const QKeyEvent& event) const {
    if (event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) {
        return false;
    }
    const int key = event.key();
    return key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus || key == Qt::Key_0 ||
           key == Qt::Key_Return || key == Qt::Key_Enter ||
           (zoomedIn() && key >= Qt::Key_Left && key <= Qt::Key_Down);
}

QString SlotsPanel::tipAt(QPointF point) const {
    const SlotMapPlace place = mapAt(point);
    QString words = place.failure.contains(point) ? place.scene->failure : QString(slotsHelp);
    if (const std::optional<SlotIndex> slot = place.grid.slotAt(point)) {
        const auto owner = ownerUnder(place, point);
        const SlotRun run = owner ? owner->run.run : SlotRun{*slot, 1};
        words = describeSlot(*place.scene, std::max(run.first, std::min(*slot, run.end() - 1)), owner);
        return "<p style='white-space:pre'>" + words.toHtmlEscaped() + "</p>";
    }
    return "<qt>" + words.toHtmlEscaped() + "</qt>";
}

void SlotsPanel::setWindow(SegmentWindow window) {
    if (window != window_) {
        window_ = window;
        update();
    }
}

/// The keyboard has no pointer, so it closes in on the latest slots that are in view.
void SlotsPanel::zoomOnActivity(int steps) {
    const SlotGrid grid = mapLayout().maps.back().grid;
    std::vector<QRectF> rects;
    for (const auto* runs : {&scene_.trail, &scene_.held}) {
        for (const OwnedRun& owned : *runs) {
            grid.addRects(owned.run, rects);
        }
    }
    setWindow(grid.zoomed(steps, (rects.empty() ? grid.rect() : rects.back()).center()));
}

void SlotsPanel::chooseNextRequest() {
    std::set<RequestId> requests;
    for (const OwnedRun& owned : scene_.held.empty() ? scene_.trail : scene_.held) {
        requests.insert(owned.request);
    }
    if (!requests.empty()) {
        const auto next = requests.upper_bound(scene_.selected.value_or(0));
        emit requestChosen(next == requests.end() ? *requests.begin() : *next);
    }
}

} // namespace bouncescope
