#include "ui/window/panel_layout.h"

#include <QDataStream>
#include <QIODevice>

#include <algorithm>

namespace bouncescope {
namespace {

constexpr int leftColumnWidth = 290;
constexpr int rightColumnWidth = 320;

} // namespace

PanelLayout::PanelLayout(QMainWindow& window) : window_(window), middle_(new QMainWindow) {
    // Docks can only surround a central widget, so the middle ones get a main window of their own.
    middle_->setWindowFlags(Qt::Widget);
    middle_->setDockOptions(QMainWindow::AllowNestedDocks);
    window.setDockOptions(QMainWindow::AllowNestedDocks);
    window.setCentralWidget(middle_);
}

PanelDock* PanelLayout::add(const QString& name, const QString& title, QWidget* panel, Place place) {
    entries_.push_back({new PanelDock(name, title, panel), place});
    put(entries_.back());
    emit added(entries_.back().dock);
    return entries_.back().dock;
}

PanelDock* PanelLayout::dock(const QString& name) const {
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.dock->objectName() == name + ".dock"; });
    return found != entries_.end() ? found->dock : nullptr;
}

std::vector<PanelDock*> PanelLayout::docks() const {
    std::vector<PanelDock*> all(entries_.size());
    std::ranges::transform(entries_, all.begin(), &Entry::dock);
    return all;
}

void PanelLayout::put(const Entry& entry) {
    const Column column = entry.place.column;
    (column == Column::Middle ? *middle_ : window_)
        .addDockWidget(column == Column::Right ? Qt::RightDockWidgetArea : Qt::LeftDockWidgetArea, entry.dock,
                       Qt::Vertical);
    entry.dock->setVisible(entry.place.shown);
}

void PanelLayout::reset() {
    for (const Entry& entry : entries_) {
        put(entry);
    }
    shareRoom();
}

void PanelLayout::showOnly(const QStringList& names) {
    for (const Entry& entry : entries_) {
        entry.dock->setVisible(
            std::ranges::any_of(names, [&](const QString& name) { return dock(name) == entry.dock; }));
    }
    shareRoom();
}

void PanelLayout::shareRoom() {
    for (const Column column : {Column::Left, Column::Middle, Column::Right}) {
        QList<QDockWidget*> shown;
        QList<int> heights;
        int total = 0;
        for (const Entry& entry : entries_) {
            if (entry.place.column == column && !entry.dock->isHidden()) {
                shown << entry.dock;
                heights << entry.place.share;
                total += entry.place.share;
            }
        }
        constexpr int barsHeight = 110;
        for (int& height : heights) {
            height = height * std::max(window_.height() - barsHeight, total / 4) / total;
        }
        (column == Column::Middle ? *middle_ : window_).resizeDocks(shown, heights, Qt::Vertical);
        if (column != Column::Middle) {
            const int width = column == Column::Left ? leftColumnWidth : rightColumnWidth;
            window_.resizeDocks(shown, QList<int>(shown.size(), width), Qt::Horizontal);
        }
    }
}

std::shared_ptr<const QByteArray> PanelLayout::holdForSaving() {
    auto state = held_.expired() ? std::make_shared<const QByteArray>(save()) : held_.lock();
    held_ = state;
    return state;
}

QByteArray PanelLayout::save() const {
    if (const auto held = held_.lock()) {
        return *held;
    }
    QByteArray state;
    QDataStream stream(&state, QIODevice::WriteOnly);
    stream << window_.saveState() << middle_->saveState();
    return state;
}

bool PanelLayout::restore(const QByteArray& state) {
    QByteArray sides;
    QByteArray middle;
    QDataStream stream(state);
    stream >> sides >> middle;
    const bool restored = window_.restoreState(sides) && middle_->restoreState(middle);
    if (!restored) {
        reset();
    }
    return restored;
}

} // namespace bouncescope
