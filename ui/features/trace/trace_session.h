#pragma once

#include "core/sources/trace/trace_replay.h"
#include "ui/session/session.h"

class QLineEdit;

namespace bouncescope {

/// The trace that is open, or the one behind an open replay; null for a scenario.
std::shared_ptr<const Trace> recordedTraceIn(const Session& session);
/// Opens the replay, with the recording pinned as A.
void playReplay(Session& session, const WhatIf& whatIf);

/// A field for what parseAlignMasks reads.
QLineEdit* alignMaskField();
std::vector<std::string> wordsIn(const QLineEdit& field);

} // namespace bouncescope
