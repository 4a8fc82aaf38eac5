#pragma once

#include "core/run/result/run.h"
#include "ui/panels/pool/slot_layout.h"

#include <QPointer>
#include <QWidget>

namespace bouncescope {

class HeaderNote;

/// How full and how broken up the pool is, at one instant.
class SlotsPanel : public QWidget {
    Q_OBJECT
public:
    explicit SlotsPanel(QWidget* parent = nullptr);

    void showInstant(const Run& run, const Instant& instant);
    /// The pinned run, as A on the left. Null for none.
    void showBaseline(const Run* run, const Instant* instant);
    void setSelectedRequest(std::optional<RequestId> request);

    /// The pool's figures. Whoever lays it out takes it over.
    [[nodiscard]] QWidget* headerWidget();
    [[nodiscard]] const SlotScene& scene() const { return scene_; }
    /// Where things are now; the last map is the current run's.
    [[nodiscard]] SlotLayout mapLayout() const;

    [[nodiscard]] QSize sizeHint() const override { return {770, 195}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {300, 80}; }

signals:
    void requestChosen(bouncescope::RequestId request);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Drag {
        QPointF start;
        SlotGrid grid;
        bool moved = false;
    };

    [[nodiscard]] SlotMapPlace mapAt(QPointF point) const;
    [[nodiscard]] bool zoomedIn() const { return window_ != SegmentWindow{}; }
    [[nodiscard]] bool takesKey(const QKeyEvent& event) const;
    [[nodiscard]] QString tipAt(QPointF point) const;
    void setWindow(SegmentWindow window);
    void zoomOnActivity(int steps);
    void chooseNextRequest();

    SlotScene scene_;
    std::optional<SlotScene> baseline_;
    SegmentWindow window_;
    std::optional<Drag> drag_;
    int wheelRemainder_ = 0;
    QPointer<HeaderNote> header_;
};

} // namespace bouncescope
