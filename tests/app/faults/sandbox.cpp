#include "tests/app/faults/sandbox.h"

#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QDirIterator>
#include <QRegularExpression>

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

namespace bouncescope::test {
namespace {

QByteArray wholeFile(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

Sandbox::Sandbox() : root_(QDir(folder_.path()).canonicalPath()) {
    for (const char* name : {"out", "tmp%d", "bin"}) {
        QDir(root_).mkdir(name);
    }
    QFile::link(programPath(), path("bin/bouncescope"));
    QFile::link(BOUNCESCOPE_DIALOG_DRIVER, path("bin/dialog_driver"));
    set("PATH", path("bin") + ':' + environment_.value("PATH"));
    set("TMPDIR", path("tmp%d"));
    set("FAULT_FOLDER", path("out"));
    set("LD_PRELOAD", BOUNCESCOPE_FAULT_SHIM);
    // g++ links the sanitizer's runtime as a library, which then insists on being loaded first.
    set("ASAN_OPTIONS", environment_.value("ASAN_OPTIONS") + ":verify_asan_link_order=0");
}

Sandbox::~Sandbox() {
    if (!hasEnded()) {
        sendToGroup(SIGKILL);
        process_.waitForFinished();
    }
}

void Sandbox::put(const QString& name, const QByteArray& content) const {
    QDir().mkpath(QFileInfo(path(name)).path());
    QFile file(path(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size()) {
        qFatal("cannot write %s", qPrintable(name));
    }
    if (name.startsWith("bin/")) {
        file.setPermissions(file.permissions() | QFile::ExeOwner);
    }
}

void Sandbox::useTerminal() {
    terminal_ = Descriptor(::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
    if (!terminal_ || ::unlockpt(terminal_.number()) != 0) {
        qFatal("cannot open a pseudo-terminal");
    }
    process_.setStandardErrorFile(::ptsname(terminal_.number()));
}

void Sandbox::start(const QString& line) {
    process_.setProcessEnvironment(environment_);
    process_.setWorkingDirectory(root_);
    process_.setChildProcessModifier([] { ::setsid(); });
    process_.start("bash", {"-c", "exec " + line});
    if (!process_.waitForStarted()) {
        qFatal("cannot start bash");
    }
    session_ = process_.processId();
}

void Sandbox::sendToGroup(int signal) const {
    ::kill(-static_cast<pid_t>(session_), signal);
}

bool Sandbox::handlesInterrupts() const {
    const QString status = wholeFile(QString("/proc/%1/status").arg(session_));
    const auto blocked = status.section("SigBlk:", 1).section('\n', 0, 0).trimmed().toULongLong(nullptr, 16);
    const auto bitOf = [](int signal) { return 1ULL << static_cast<unsigned>(signal - 1); };
    // A shell or a sanitizer may block every signal for a moment.
    return status.startsWith("Name:\tbouncescope") &&
           (blocked & (bitOf(SIGINT) | bitOf(SIGUSR1))) == bitOf(SIGINT);
}

int Sandbox::finish() {
    constexpr int patienceMilliseconds = 300'000;
    if (!hasEnded() && !process_.waitForFinished(patienceMilliseconds)) {
        return -2;
    }
    return process_.exitStatus() == QProcess::NormalExit ? process_.exitCode() : -1;
}

QByteArray Sandbox::messages() {
    if (!terminal_) {
        return messages_ += process_.readAllStandardError();
    }
    std::array<char, 4096> bytes{};
    for (ssize_t got = 0; (got = ::read(terminal_.number(), bytes.data(), bytes.size())) > 0;) {
        messages_.append(bytes.data(), got);
    }
    return messages_;
}

Sandbox::Files Sandbox::files() const {
    Files found;
    for (const char* folder : {"out", "tmp%d"}) {
        QDirIterator entries(path(folder),
                             QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot);
        while (entries.hasNext()) {
            const QString file = entries.next();
            found.insert(QDir(root_).relativeFilePath(file), wholeFile(file));
        }
    }
    return found;
}

bool Sandbox::hasProcesses() const {
    return std::ranges::any_of(QDir("/proc").entryList({"[0-9]*"}), [this](const QString& process) {
        // After the name come the state, the parent, the group and the session.
        const QByteArray stat = wholeFile("/proc/" + process + "/stat");
        const auto fields = stat.mid(stat.lastIndexOf(')') + 2).split(' ');
        return fields.value(3).toLongLong() == session_ && fields.front() != "Z";
    });
}

QStringList subcommandNames() {
    const QString list = QString(runProgram({"--help"}).out).section("Subcommands:", 1);
    QStringList names;
    for (const auto& match : QRegularExpression("\n  (\\S+)").globalMatch(list)) {
        names << match.captured(1);
    }
    return names;
}

} // namespace bouncescope::test
