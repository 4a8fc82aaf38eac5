#include "ui/features/trace/trace_session.h"

#include "core/sources/trace/trace_run.h"

#include <QLineEdit>

namespace bouncescope {

std::shared_ptr<const Trace> recordedTraceIn(const Session& session) {
    const auto& run = session.experiment.source().ready;
    const auto trace = run ? run->trace : nullptr;
    return trace && trace->replayOf ? trace->replayOf : trace;
}

void playReplay(Session& session, const WhatIf& whatIf) {
    session.experiment.open(std::make_shared<const Run>(whatIf.replayed));
    session.playback.setBaseline({nullptr, std::make_shared<const Run>(whatIf.recorded)});
    session.playback.play();
}

QLineEdit* alignMaskField() {
    auto* field = new QLineEdit;
    field->setPlaceholderText(QObject::tr("inferred"));
    field->setToolTip(
        QObject::tr("DEVICE=MASK for each device that keeps address bits, such as 0000:00:07.0=0xfff"));
    return field;
}

std::vector<std::string> wordsIn(const QLineEdit& field) {
    std::vector<std::string> words;
    for (const QString& word : field.text().replace(',', ' ').split(' ', Qt::SkipEmptyParts)) {
        words.push_back(word.toStdString());
    }
    return words;
}

} // namespace bouncescope
