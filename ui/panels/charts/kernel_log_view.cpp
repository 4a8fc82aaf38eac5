#include "ui/panels/charts/kernel_log_view.h"

#include "core/base/format.h"
#include "ui/kit/theme/theme.h"

#include <QScrollBar>
#include <QStringList>

#include <algorithm>
#include <span>

namespace bouncescope {

KernelLogView::KernelLogView(QWidget* parent) : QPlainTextEdit(parent) {
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setTabChangesFocus(true);
    setFont(codeFont(11));
    setMinimumHeight(40);
    setAccessibleName(tr("Kernel log"));
    setToolTip(tr("What the kernel has printed by now. Lines that start with # are the simulator's."));
}

void KernelLogView::showLog(const Run& run, Nanoseconds playhead) {
    constexpr std::ptrdiff_t mostLines = 300;
    setPlaceholderText(run.scenario ? tr("The kernel has printed nothing about swiotlb.")
                                    : tr("This trace holds no kernel log."));
    const auto last = std::ranges::upper_bound(*run.log, playhead, {}, &LogLine::time);
    const std::ptrdiff_t skipped = std::max<std::ptrdiff_t>(last - run.log->begin() - mostLines, 0);
    const std::span lines(run.log->begin() + skipped, last);
    if (std::ranges::equal(lines, shown_)) {
        return;
    }
    shown_.assign(lines.begin(), lines.end());
    QStringList text;
    if (skipped > 0) {
        text << toQt("# " + formatCountOf(static_cast<std::uint64_t>(skipped), "earlier line"));
    }
    for (const LogLine& line : lines) {
        text << QStringLiteral("[%1] ").arg(toSeconds(line.time), 12, 'f', 6) +
                    (line.fromKernel ? "" : "# ") + toQt(line.text);
    }
    QScrollBar* bar = verticalScrollBar();
    const std::optional<int> keptPlace =
        bar->value() < bar->maximum() ? std::optional{bar->value()} : std::nullopt;
    setPlainText(text.join('\n'));
    bar->setValue(keptPlace.value_or(bar->maximum()));
}

} // namespace bouncescope
