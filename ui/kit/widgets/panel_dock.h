#pragma once

#include <QDockWidget>

class QHBoxLayout;
class QLabel;

namespace bouncescope {

/// A dock that shows its panel on a rounded card, under a title.
class PanelDock : public QDockWidget {
    Q_OBJECT

public:
    /// `name` keys the saved layout. It becomes the panel's object name, and the dock's with ".dock".
    PanelDock(const QString& name, const QString& title, QWidget* panel);

    /// Shown to the right of the title. Null is allowed.
    void setHeaderWidget(QWidget* widget);
    /// For a panel that paints to its very edge.
    void setPadding(const QMargins& padding);
    /// Changes the title on the card, but not the one in menus.
    void setHeading(const QString& heading);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QHBoxLayout* headerRow_;
    QLabel* heading_;
};

} // namespace bouncescope
