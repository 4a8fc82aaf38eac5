#pragma once

#include "core/base/descriptor.h"

#include <QMap>
#include <QProcess>
#include <QTemporaryDir>

namespace bouncescope::test {

/// One line of bash, run in a session and a folder of its own with tests/faults/fault_shim.cpp preloaded. The
/// line may use `bouncescope` and `dialog_driver`, and its first command replaces the shell. Faults hit the
/// files in `out`; TMPDIR is `tmp%d`; programs in `bin` come first on the PATH.
class Sandbox {
public:
    using Files = QMap<QString, QByteArray>;

    Sandbox();
    /// Kills what still runs.
    ~Sandbox();

    [[nodiscard]] QString path(const QString& name) const { return root_ + '/' + name; }
    void put(const QString& name, const QByteArray& content) const;
    void set(const QString& variable, const QString& value) { environment_.insert(variable, value); }
    /// Makes standard error a terminal, on which progress shows.
    void useTerminal();
    /// Standard input is a pipe that stays open and idle.
    void start(const QString& line);

    /// As Ctrl+C does: to the whole foreground group.
    void sendToGroup(int signal) const;
    [[nodiscard]] bool handlesInterrupts() const;
    [[nodiscard]] bool hasEnded() const { return process_.state() == QProcess::NotRunning; }
    /// The exit status, or -1 after a signal, or -2 if it does not end.
    int finish();
    /// Standard error so far.
    QByteArray messages();
    QByteArray printed() { return process_.readAllStandardOutput(); }
    /// All in `out` and TMPDIR, hidden files too.
    [[nodiscard]] Files files() const;
    [[nodiscard]] bool hasProcesses() const;

private:
    QTemporaryDir folder_;
    QString root_;
    QProcessEnvironment environment_ = QProcessEnvironment::systemEnvironment();
    QProcess process_;
    qint64 session_ = 0;
    Descriptor terminal_;
    QByteArray messages_;
};

/// The subcommands that the program's help lists.
QStringList subcommandNames();

} // namespace bouncescope::test
