#pragma once

#include "ui/session/frame.h"

#include <QObject>
#include <QString>

#include <vector>

namespace bouncescope {

/// The document: a scenario, where it is saved, and its history. It knows nothing of the clock.
/// Opening is a step of the history too, so that opening a file never loses work.
class Experiment : public QObject {
    Q_OBJECT

public:
    /// Throws InputError for a scenario that cannot run, and then nothing has changed.
    void open(Scenario scenario, const QString& path = {});
    /// A run that is ready, such as a real kernel's trace.
    void open(std::shared_ptr<const Run> run, const QString& path = {});
    /// As one step to undo. Throws as open() does.
    void edit(Scenario edited, const QString& description);
    void markSaved(const QString& path);
    /// For a recovered draft, which exists nowhere else.
    void markUnsaved();

    /// Keeps the experiment and its history safe while a lesson opens others.
    void setAside();
    /// Goes back to it, if there is one. Unsaved changes made since then are one undo away.
    void takeBack();
    [[nodiscard]] bool hasUnsavedWorkAside() const;
    /// The latest scenario that was left with unsaved changes for another, or null. A lesson's do not count.
    [[nodiscard]] const Scenario* unsavedWorkBehind() const;

    [[nodiscard]] const RunSource& source() const { return present_.source; }
    /// Null for a trace. It never has `run.until`, so that playing can go on past a saved end.
    [[nodiscard]] const Scenario* scenario() const { return present_.source.scenario.get(); }
    /// The `run.until` that the scenario came with.
    [[nodiscard]] std::optional<Nanoseconds> plannedEnd() const { return present_.plannedEnd; }
    [[nodiscard]] QString title() const;
    [[nodiscard]] const QString& path() const { return present_.path; }
    [[nodiscard]] bool isModified() const { return present_.source.scenario != present_.saved; }

    /// What undo() and redo() would take back or repeat; empty if nothing.
    [[nodiscard]] QString undoText() const { return past_.empty() ? QString() : present_.description; }
    [[nodiscard]] QString redoText() const {
        return future_.empty() ? QString() : future_.back().description;
    }
    void undo();
    void redo();

signals:
    void opened();
    void edited();
    /// After either of those, and after a save.
    void stateChanged();
    void aboutToBeSetAside();
    void takenBack();

private:
    struct State {
        RunSource source;
        std::shared_ptr<const Scenario> saved;
        std::optional<Nanoseconds> plannedEnd;
        QString path;
        QString description;
        std::uint64_t opening = 0; ///< the same for all edits of one opened scenario
    };

    struct History {
        State present;
        std::vector<State> past;
        std::vector<State> future;
    };

    void begin(State state);
    void push(State state);
    void become(State state);

    State present_;
    std::vector<State> past_;
    std::vector<State> future_;
    std::optional<History> aside_;
    std::uint64_t openings_ = 0;
};

} // namespace bouncescope
