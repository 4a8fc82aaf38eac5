#pragma once

#include <QStringList>
#include <QWidget>

class QAbstractButton;
class QButtonGroup;

namespace bouncescope {

/// A row of buttons, one of which is chosen. Tab reaches it, and the arrow keys choose.
class SegmentedControl : public QWidget {
    Q_OBJECT

public:
    enum class Look {
        Joined, ///< in one sunken box
        Pills,
        Tabs, ///< bare words, for a panel's header
    };

    explicit SegmentedControl(const QStringList& labels, QWidget* parent = nullptr);

    void setLook(Look look);
    [[nodiscard]] Look look() const { return look_; }
    [[nodiscard]] int current() const;
    /// Sends no signal. With -1, none is chosen.
    void setCurrent(int index);
    /// To give it a tooltip or another text, or to disable it.
    [[nodiscard]] QAbstractButton* button(int index) const;

signals:
    void chosen(int index);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QButtonGroup* group_;
    Look look_ = Look::Joined;
};

} // namespace bouncescope
