#pragma once

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace bouncescope {

/// A ring around the control or view that a step speaks of. It follows its target, and takes no input.
class Spotlight : public QWidget {
    Q_OBJECT

public:
    explicit Spotlight(QWidget& window);

    /// Scrolls the target into view. Null hides the ring.
    void pointAt(QWidget* target);
    [[nodiscard]] QWidget* target() const { return target_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void follow();

    QPointer<QWidget> target_;
    QList<QPointer<QWidget>> watched_;
    QTimer afterLayout_;
    bool needsScrolling_ = false;
};

} // namespace bouncescope
