#include "ui/features/export/export_task.h"

#include "core/base/format.h"
#include "core/base/output_file.h"
#include "core/run/scenario/scenario_file.h"

#include <utility>

namespace bouncescope {

ExportTask::ExportTask(const RunExport& request, const QString& program, QObject* parent) : QObject(parent) {
    if (isAnimation(exportFormatOf(request.file))) {
        startChild(request, program);
    } else {
        startThread(request);
    }
}

ExportTask::~ExportTask() {
    constexpr int patience = 3000;
    child_.disconnect(this);
    cancel();
    // The child removes its draft as it stops.
    child_.waitForFinished(patience);
}

void ExportTask::cancel() {
    cancelled_ = true;
    thread_.request_stop();
    child_.terminate();
}

void ExportTask::startThread(const RunExport& request) {
    thread_ = std::jthread([this, write = prepareExport(request)](const std::stop_token& stop) {
        int shown = -1;
        bool written = false;
        QString error;
        try {
            write([&](double fraction) {
                if (const int percent = qRound(fraction * 100); std::exchange(shown, percent) != percent) {
                    mailbox_.post([this, percent] { emit progressed(percent); });
                }
                return !stop.stop_requested();
            });
            written = true;
        } catch (const std::exception& problem) {
            error = stop.stop_requested() ? QString() : QString::fromUtf8(problem.what());
        }
        mailbox_.post([this, written, error] { emit finished(written, error); });
    });
}

QStringList ExportTask::childArguments(const RunExport& request) const {
    const FigureSource& source = request.source;
    const auto saved = [this](const FigureSource& from, const char* name) {
        if (!from.run->scenario) {
            if (from.tracePath.empty()) {
                throw std::runtime_error("to animate this trace, give its file to `bouncescope export`");
            }
            return toQt(from.tracePath);
        }
        writeFile(scratch_->filePath(name).toStdString(), toToml(*from.savedScenario()));
        return scratch_->filePath(name);
    };
    QStringList arguments{"export", "--progress"};
    const auto add = [&](const char* option, const std::string& value) {
        if (!value.empty()) {
            arguments << toQt(option + ("=" + value));
        }
    };
    add("--chart", request.figure);
    add("--output", request.file.string());
    add("--theme", request.style.theme->isDark ? "dark" : "light");
    add("--scale", QString::number(request.style.scale).toStdString());
    if (const auto size = request.style.size) {
        add("--size", std::to_string(size->width()) + "x" + std::to_string(size->height()));
    }
    add("--duration", exactTime(request.timing.duration));
    add("--fps", std::to_string(request.timing.framesPerSecond));
    if (request.figure == "path") {
        const auto chosen = source.chosenRequest();
        add("--request", chosen ? std::to_string(chosen->record.id) : "");
        add("--phase", source.phase);
    } else {
        add("--from", exactTime(source.span().from));
        add("--at", exactTime(std::min(source.span().to, source.playhead.value_or(never))));
    }
    add("--x-min", request.style.x.minimum);
    add("--x-max", request.style.x.maximum);
    add("--y-min", request.style.y.minimum);
    add("--y-max", request.style.y.maximum);
    if (source.baseline) {
        add("--baseline",
            saved({.run = source.baseline, .playhead = source.playhead}, "baseline.toml").toStdString());
    }
    return arguments << "--" << saved(source, "scenario.toml");
}

void ExportTask::startChild(const RunExport& request, const QString& program) {
    ffmpegPath();
    if (!scratch_.emplace().isValid()) {
        throw std::runtime_error("cannot make a temporary folder: " + scratch_->errorString().toStdString());
    }
    connect(&child_, &QProcess::readyReadStandardOutput, this, [this] {
        while (child_.canReadLine()) {
            emit progressed(child_.readLine().trimmed().toInt());
        }
    });
    connect(&child_, &QProcess::finished, this, [this](int status, QProcess::ExitStatus ending) {
        const bool written = ending == QProcess::NormalExit && status == 0;
        const QString message =
            QString::fromUtf8(child_.readAllStandardError()).section("error: ", 1).trimmed();
        emit finished(written,
                      written || cancelled_
                          ? QString()
                          : (message.isEmpty() ? tr("the recording stopped unexpectedly") : message));
    });
    child_.start(program, childArguments(request));
    if (!child_.waitForStarted()) {
        throw std::runtime_error("cannot start " + program.toStdString() + ": " +
                                 child_.errorString().toStdString());
    }
}

} // namespace bouncescope
