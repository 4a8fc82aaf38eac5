#include "tests/bench/benchmarks.h"
#include "tests/bench/measuring.h"

#include <QProcess>
#include <QTemporaryDir>

#include <stdexcept>
#include <thread>

namespace bouncescope::bench {
namespace {

/// The real program on the X display, with a home of its own.
class RunningProgram {
public:
    RunningProgram() {
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert("QT_QPA_PLATFORM", "xcb");
        for (const char* variable :
             {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"}) {
            environment.insert(variable, home_.path());
        }
        process_.setProcessEnvironment(environment);
        process_.start(BOUNCESCOPE_PROGRAM, {"wsl2-ls"});
        if (!process_.waitForStarted() ||
            clock_getcpuclockid(static_cast<pid_t>(process_.processId()), &clock_) != 0) {
            throw std::runtime_error("cannot start the program");
        }
        QProcess search;
        search.start("xdotool",
                     {"search", "--sync", "--onlyvisible", "--pid", QString::number(process_.processId())});
        if (!search.waitForFinished() || search.exitCode() != 0) {
            throw std::runtime_error("xdotool finds no window on DISPLAY");
        }
        window_ = search.readLine().trimmed();
    }

    ~RunningProgram() {
        process_.kill();
        process_.waitForFinished();
    }

    void tellWindow(const QString& command) const { runToEnd("xdotool", {command, "--sync", window_}); }

    void pressSpace() const {
        tellWindow("windowfocus");
        runToEnd("xdotool", {"sleep", "0.3", "key", "space"});
    }

    /// Of all its threads, in three seconds, once it has had one to settle.
    [[nodiscard]] Nanoseconds cpuTimeUsed() const {
        std::this_thread::sleep_for(std::chrono::seconds{1});
        const Nanoseconds start = cpuTime(clock_);
        std::this_thread::sleep_for(std::chrono::seconds{3});
        return cpuTime(clock_) - start;
    }

private:
    QTemporaryDir home_;
    QProcess process_;
    clockid_t clock_ = 0;
    QString window_;
};

} // namespace

Results idleWindow() {
    const RunningProgram program;
    program.tellWindow("windowunmap");
    const Nanoseconds hidden = program.cpuTimeUsed();
    program.tellWindow("windowmap");
    const Nanoseconds playing = program.cpuTimeUsed();
    program.pressSpace();
    const Nanoseconds paused = program.cpuTimeUsed();
    return {{"CPU time paused / playing", sidesText(paused, playing), ratioOf(paused, playing), Bound::AtMost,
             0.001},
            {"CPU time hidden / playing", sidesText(hidden, playing), ratioOf(hidden, playing), Bound::AtMost,
             0.001}};
}

} // namespace bouncescope::bench
