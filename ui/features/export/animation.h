#pragma once

#include "core/base/output_file.h"
#include "core/base/progress.h"
#include "ui/features/export/figure.h"

namespace bouncescope {

struct AnimationTiming {
    static constexpr Nanoseconds longest = std::chrono::seconds{120};
    static constexpr int fastestRate = 50;

    Nanoseconds duration = std::chrono::seconds{6};
    int framesPerSecond = 20;
};

/// The figure at a fraction of its animation, from 0 to 1.
using FigureFrames = std::function<Figure(double fraction)>;

/// Throws, with advice, if it is not installed.
QString ffmpegPath();

/// GIF or WebM, by the extension. It draws and waits for ffmpeg, so the window leaves it to a child process.
void writeAnimation(const FigureFrames& frames, OutputFile& file, const FigureStyle& style,
                    const AnimationTiming& timing, const Progress& progress);

} // namespace bouncescope
