#include "ui/window/focus_order.h"

#include <QDockWidget>

#include <algorithm>
#include <tuple>

namespace bouncescope {
namespace {

const QDockWidget* dockHolding(const QWidget* widget) {
    while (widget != nullptr && qobject_cast<const QDockWidget*>(widget) == nullptr) {
        widget = widget->parentWidget();
    }
    return qobject_cast<const QDockWidget*>(widget);
}

bool isInPanelBody(const QWidget* widget) {
    const QDockWidget* dock = dockHolding(widget);
    return dock != nullptr && dock->widget()->isAncestorOf(widget);
}

bool isTabStop(const QWidget* widget) {
    return widget->isVisible() && widget->isEnabled() && widget->focusProxy() == nullptr &&
           (widget->focusPolicy() & Qt::TabFocus) != 0;
}

/// Also the widgets where Tab does not stop, since a click may have left the focus on one.
QList<QWidget*> inReadingOrder(const QWidget& window) {
    QList<QWidget*> widgets;
    for (QWidget* widget = window.nextInFocusChain(); widget != &window;
         widget = widget->nextInFocusChain()) {
        if (widget->window() == &window) {
            widgets << widget;
        }
    }
    std::ranges::stable_sort(widgets, {}, [&window](const QWidget* widget) {
        const QDockWidget* dock = dockHolding(widget);
        const QPoint corner = dock != nullptr ? dock->mapTo(&window, QPoint()) : QPoint();
        return std::tuple{dock != nullptr, corner.x(), corner.y(), isInPanelBody(widget)};
    });
    return widgets;
}

} // namespace

QList<QWidget*> tabStopsOf(const QWidget& window) {
    QList<QWidget*> stops = inReadingOrder(window);
    stops.removeIf([](const QWidget* widget) { return !isTabStop(widget); });
    return stops;
}

bool focusNextStop(QWidget& window, bool forward) {
    QList<QWidget*> widgets = inReadingOrder(window);
    if (!forward) {
        std::ranges::reverse(widgets);
    }
    std::rotate(widgets.begin(), widgets.begin() + widgets.indexOf(window.focusWidget()) + 1, widgets.end());
    const auto next = std::ranges::find_if(widgets, isTabStop);
    if (next == widgets.end()) {
        return false;
    }
    (*next)->setFocus(forward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

void focusNextPanel(QWidget& window, bool forward) {
    QList<QWidget*> firstStops;
    qsizetype current = -1;
    for (QWidget* stop : tabStopsOf(window)) {
        if (isInPanelBody(stop) &&
            (firstStops.empty() || dockHolding(firstStops.back()) != dockHolding(stop))) {
            current = dockHolding(stop) == dockHolding(window.focusWidget()) ? firstStops.size() : current;
            firstStops << stop;
        }
    }
    if (const qsizetype count = firstStops.size(); count > 0) {
        const qsizetype next = forward ? current + 1 : std::max<qsizetype>(current, 0) + count - 1;
        firstStops.at(next % count)->setFocus(Qt::ShortcutFocusReason);
    }
}

} // namespace bouncescope
