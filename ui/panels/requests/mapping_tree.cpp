#include "ui/panels/requests/mapping_tree.h"

#include "core/base/format.h"
#include "ui/kit/theme/shapes.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>

namespace bouncescope {
namespace {

enum MappingColumn { NameColumn, SizeColumn, CopiesColumn, SlotsColumn, MappingColumnCount };
enum MappingData { DirectionData = Qt::UserRole, RoleData, RouteData };

/// Paints from the theme, so that the items need no colours of their own.
class MappingDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                                 const QModelIndex& /*index*/) const override {
        return {40, 19};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const Theme& theme = Theme::of(option.palette);
        const QModelIndex first = index.siblingAtColumn(NameColumn);
        QString text = index.data().toString();
        QRect box = option.rect;
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->fillRect(box, theme.selection);
        }
        QColor ink = index.column() <= SizeColumn ? theme.text : theme.mutedText;
        if (index.column() == NameColumn) {
            if (!index.parent().isValid()) {
                paintRoundedBox(*painter, QRectF(box.left(), box.top() + 3, 4, box.height() - 6), 1,
                                theme.colorOf(static_cast<Direction>(first.data(DirectionData).toInt()),
                                              static_cast<BufferRole>(first.data(RoleData).toInt())));
            }
            if (option.state.testFlag(QStyle::State_Children)) {
                text.prepend(option.state.testFlag(QStyle::State_Open) ? "▾ " : "▸ ");
            }
            box.adjust(index.parent().isValid() ? 20 : 10, 0, 0, 0);
        } else if (index.column() == SlotsColumn) {
            const auto route = static_cast<Route>(first.data(RouteData).toInt());
            ink = route == Route::Failed ? theme.failure : route == Route::Direct ? theme.direct : ink;
        }
        painter->setFont(index.column() == NameColumn ? textFont(11) : codeFont(10));
        painter->setPen(ink);
        painter->drawText(box,
                          Qt::AlignVCenter | (index.column() == NameColumn ? Qt::AlignLeft : Qt::AlignRight),
                          painter->fontMetrics().elidedText(text, Qt::ElideRight, box.width()));
    }
};

QString slotsText(std::span<const Mapping> group, std::uint64_t slotCount) {
    const Mapping& last = group.back();
    if (last.route != Route::Bounced) {
        return last.route == Route::Failed ? "✕ failed" : toQt(nameOf(last.route));
    }
    if (slotCount == 0) {
        return "not traced";
    }
    if (group.size() > 1) {
        return toQt(formatCountOf(slotCount, "slot"));
    }
    const QString first = QString::number(last.run.first);
    return last.run.length > 1 ? QString("%1–%2").arg(first).arg(last.run.end() - 1) : first;
}

QTreeWidgetItem* itemFor(const QString& name, std::span<const Mapping> group) {
    Bytes size;
    Bytes in;
    Bytes out;
    std::uint64_t slotCount = 0;
    for (const Mapping& mapping : group) {
        size += mapping.size;
        in += mapping.copiedIn;
        out += mapping.copiedOut;
        slotCount += mapping.run.length;
    }
    const QString copies =
        in.count() > 0 ? (out.count() > 0 ? "in+out" : "in") : (out.count() > 0 ? "out" : "–");
    auto* item = new QTreeWidgetItem({name, toQt(formatBytes(size)), copies, slotsText(group, slotCount)});
    const Mapping& last = group.back();
    item->setData(NameColumn, DirectionData, static_cast<int>(last.direction));
    item->setData(NameColumn, RoleData, static_cast<int>(last.role));
    item->setData(NameColumn, RouteData, static_cast<int>(last.route));
    QString tip =
        MappingTree::tr("%1, %2, at 0x%3\nCopied in %4, out %5")
            .arg(name, toQt(nameOf(last.direction)), QString::number(group.front().address.value, 16),
                 toQt(formatBytes(in)), toQt(formatBytes(out)));
    if (group.size() == 1 && last.run.length > 0) {
        tip += MappingTree::tr("\nSlots %1 to %2").arg(last.run.first).arg(last.run.end() - 1);
    }
    for (int column = 0; column < MappingColumnCount; ++column) {
        item->setToolTip(column, plainToolTip(tip));
    }
    return item;
}

} // namespace

MappingTree::MappingTree() {
    setObjectName("inspector.mappings");
    describeControl(this, tr("Mappings"), tr("Each buffer's size, the copies made of it, and its slots"));
    setHeaderLabels({tr("Mappings"), tr("size"), tr("copied"), tr("slots")});
    setFrameShape(NoFrame);
    setIndentation(0);
    setUniformRowHeights(true);
    setExpandsOnDoubleClick(false);
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::TabFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setItemDelegate(new MappingDelegate(this));
    setHeaderHidden(true);
    setMinimumHeight(38);
    viewport()->setAutoFillBackground(false);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);
    header()->resizeSection(SizeColumn, 52);
    header()->resizeSection(CopiesColumn, 44);
    header()->resizeSection(SlotsColumn, 72);
    connect(this, &QTreeWidget::itemClicked, this,
            [](QTreeWidgetItem* item) { item->setExpanded(!item->isExpanded()); });
    connect(this, &QTreeWidget::itemExpanded, this,
            [this](QTreeWidgetItem* item) { openRoles_.insert(item->data(NameColumn, RoleData).toInt()); });
    connect(this, &QTreeWidget::itemCollapsed, this,
            [this](QTreeWidgetItem* item) { openRoles_.remove(item->data(NameColumn, RoleData).toInt()); });
}

void MappingTree::setMappings(std::span<const Mapping> mappings) {
    clear();
    while (!mappings.empty()) {
        const Mapping& first = mappings.front();
        const auto end = std::ranges::find_if(mappings, [&](const Mapping& other) {
            return other.role != first.role || other.direction != first.direction ||
                   other.route != first.route;
        });
        const auto group = mappings.first(static_cast<std::size_t>(end - mappings.begin()));
        const QString role = toQt(nameOf(first.role));
        QTreeWidgetItem* item =
            itemFor(group.size() > 1 ? QString("%1 ×%2").arg(role).arg(group.size()) : role, group);
        for (std::size_t piece = 0; group.size() > 1 && piece < group.size(); ++piece) {
            const QString noun = group[piece].size <= smallestPage ? tr("page %1") : tr("piece %1");
            item->addChild(itemFor(noun.arg(piece + 1), group.subspan(piece, 1)));
        }
        addTopLevelItem(item);
        item->setExpanded(openRoles_.contains(static_cast<int>(first.role)));
        mappings = mappings.subspan(group.size());
    }
}

} // namespace bouncescope
