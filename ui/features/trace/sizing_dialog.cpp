#include "ui/features/trace/sizing_dialog.h"

#include "core/analysis/compare/comparison.h"
#include "core/output/text/sizing_report.h"
#include "core/run/scenario/setting_keys.h"
#include "core/sources/trace/traced_machine.h"
#include "ui/features/trace/trace_session.h"
#include "ui/kit/theme/theme.h"

#include <QLineEdit>
#include <QSpinBox>

#include <algorithm>

namespace bouncescope {
namespace {

AnswerDialog::Answer answerOf(const Sizing& sizing) {
    AnswerDialog::Answer answer{.headline = sizingHeadline(sizing),
                                .reason = sizingReason(sizing),
                                .table = sizingTable(sizing),
                                .notes = sizing.notes,
                                .text = sizingText(sizing)};
    if (sizing.verdict == SizingVerdict::Advised) {
        answer.emphasizedRow = static_cast<int>(
            std::ranges::find(sizing.trials, *sizing.advised, &PoolTrial::pool) - sizing.trials.begin());
    }
    return answer;
}

} // namespace

SizingDialog::SizingDialog(Session& session, QWidget* parent)
    : AnswerDialog("size", static_cast<int>(sizingTable({}).front().size()) - 1, parent), session_(session),
      trace_(recordedTraceIn(session)), headroom_(new QSpinBox) {
    setWindowTitle(tr("Size the pool"));
    headroom_->setRange(0, mostHeadroomPercent);
    headroom_->setValue(defaultHeadroomPercent);
    headroom_->setSingleStep(25);
    headroom_->setSuffix("%");
    headroom_->setKeyboardTracking(false);
    addControl("headroom", tr("Headroom"), tr("Added to the smallest pool with no failure"), headroom_);
    connect(headroom_, &QSpinBox::valueChanged, this, &SizingDialog::search);
    if (trace_) {
        masks_ = alignMaskField();
        addControl("masks", "min_align_mask", masks_->toolTip(), masks_);
        connect(masks_, &QLineEdit::textEdited, this, &SizingDialog::search);
        describeUse(tr("&Play in that pool"),
                    tr("Replay the trace in the advised pool, beside the recording"));
    } else {
        scenario_ = onePassAt(*session.experiment.scenario(), session.playback.playhead());
        describeUse(tr("&Use this size"), tr("Put the advice on the kernel's command line, at the playhead"));
    }
    search();
}

void SizingDialog::search() {
    work([session = &session_, trace = trace_, scenario = scenario_,
          headroom = static_cast<std::uint32_t>(headroom_->value()),
          maskTexts = trace_ ? wordsIn(*masks_) : std::vector<std::string>{}](const Progress& progress) {
        const AlignMasks masks = trace ? parseAlignMasks(maskTexts, *trace) : AlignMasks{};
        const Sizing sizing =
            sizePool(trace ? trafficOf(trace, machineOf(*trace).settings, masks) : trafficOf(scenario),
                     headroom, progress);
        Answer answer = answerOf(sizing);
        if (sizing.verdict != SizingVerdict::Advised) {
            return answer;
        }
        if (trace) {
            Scenario advised = sizing.settings;
            advised.machine.cmdline = sizing.advisedCmdline;
            answer.use = [session, whatIf = replayTrace(trace, advised, masks, progress)] {
                playReplay(*session, whatIf);
            };
        } else {
            answer.use = [session, line = sizing.advisedCmdline] {
                session->editor.apply({keys::machineCmdline, line});
            };
        }
        return answer;
    });
}

} // namespace bouncescope
