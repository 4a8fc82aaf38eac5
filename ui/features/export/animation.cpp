#include "ui/features/export/animation.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/output_file.h"
#include "ui/features/export/figure_files.h"

#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <fmt/format.h>

namespace bouncescope {
namespace {

constexpr int longestVideoSide = 4096;

/// One run of ffmpeg, which is stopped if this goes first.
class Ffmpeg {
public:
    Ffmpeg(const QStringList& arguments, const Progress& progress) : progress_(progress) {
        process_.start(ffmpegPath(), QStringList{"-hide_banner", "-loglevel", "error", "-y"} + arguments);
        if (!process_.waitForStarted()) {
            throw std::runtime_error("cannot start ffmpeg: " + process_.errorString().toStdString());
        }
    }
    ~Ffmpeg() {
        process_.kill();
        process_.waitForFinished();
    }
    Ffmpeg(const Ffmpeg&) = delete;
    Ffmpeg& operator=(const Ffmpeg&) = delete;

    void feed(const QImage& frame, double fraction) {
        process_.write(reinterpret_cast<const char*>(frame.constBits()), frame.sizeInBytes());
        do {
            process_.waitForBytesWritten(pollMilliseconds);
            reportProgress(progress_, fraction);
            if (process_.state() == QProcess::NotRunning) {
                fail();
            }
        } while (process_.bytesToWrite() > 0);
    }

    void finish(double fraction) {
        process_.closeWriteChannel();
        while (process_.state() != QProcess::NotRunning) {
            process_.waitForFinished(pollMilliseconds);
            reportProgress(progress_, fraction);
        }
        if (process_.exitStatus() != QProcess::NormalExit || process_.exitCode() != 0) {
            fail();
        }
    }

private:
    static constexpr int pollMilliseconds = 100;

    [[noreturn]] void fail() {
        throw std::runtime_error("ffmpeg failed: " +
                                 process_.readAllStandardError().simplified().left(400).toStdString());
    }

    QProcess process_;
    const Progress& progress_;
};

int frameCountOf(const AnimationTiming& timing) {
    if (timing.duration <= Nanoseconds{0} || timing.duration > AnimationTiming::longest ||
        timing.framesPerSecond < 1 || timing.framesPerSecond > AnimationTiming::fastestRate) {
        throw InputError(fmt::format("an animation lasts up to {}, at 1 to {} frames a second",
                                     formatTime(AnimationTiming::longest), AnimationTiming::fastestRate));
    }
    return std::max(2, qRound(toSeconds(timing.duration) * timing.framesPerSecond));
}

} // namespace

QString ffmpegPath() {
    QString path = QStandardPaths::findExecutable("ffmpeg");
    if (path.isEmpty()) {
        throw std::runtime_error("GIF and WebM need ffmpeg, which is not on the PATH; install it "
                                 "(on Debian or Ubuntu: apt install ffmpeg) or choose another format");
    }
    return path;
}

void writeAnimation(const FigureFrames& frames, const std::filesystem::path& file, const FigureStyle& style,
                    const AnimationTiming& timing, const Progress& progress) {
    const bool gif = exportFormatOf(file) == ExportFormat::Gif;
    const int count = frameCountOf(timing);
    const QSize size = style.checkedSize(frames(0).ownSize) * style.scale;
    if (std::max(size.width(), size.height()) > longestVideoSide) {
        throw InputError(
            fmt::format("an animation's size times its scale must be at most {0}x{0}", longestVideoSide));
    }
    OutputFile output(file);
    const QString draft = "file:" + toQt(output.draftPath().string());
    const QTemporaryDir scratch;
    if (gif && !scratch.isValid()) {
        throw std::runtime_error("cannot make a temporary folder: " + scratch.errorString().toStdString());
    }
    const QString lossless = scratch.filePath("frames.mov");
    const QString palette = scratch.filePath("palette.png");
    QStringList arguments = QStringLiteral("-f rawvideo -pix_fmt rgb32 -s %1x%2 -r %3 -i pipe:0")
                                .arg(size.width())
                                .arg(size.height())
                                .arg(timing.framesPerSecond)
                                .split(' ');
    if (gif) {
        // A palette needs every frame first. In one pass ffmpeg would hold them all in memory.
        arguments << "-c:v" << "qtrle" << "-pix_fmt" << "rgb24" << lossless << "-vf" << "palettegen"
                  << "-update" << "1" << palette;
    } else {
        arguments << QStringLiteral(
                         "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -c:v libvpx-vp9 -pix_fmt yuv420p -crf 24 "
                         "-b:v 0 -deadline realtime -cpu-used 6 -f webm")
                         .split(' ')
                  << draft;
    }
    const double share = gif ? 0.9 : 0.98;
    Ffmpeg encoder(arguments, progress);
    for (int frame = 0; frame < count; ++frame) {
        encoder.feed(imageOf(frames(frame / (count - 1.0)), style), share * frame / count);
    }
    encoder.finish(share);
    if (gif) {
        Ffmpeg({"-i", lossless, "-i", palette, "-lavfi", "paletteuse=dither=none:diff_mode=rectangle",
                "-final_delay", "150", "-f", "gif", draft},
               progress)
            .finish(share);
    }
    output.commit();
}

} // namespace bouncescope
