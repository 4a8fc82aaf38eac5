#pragma once

#include "ui/session/session.h"

#include <QLockFile>

#include <map>

namespace bouncescope {

class NoticeBar;

/// Keeps each unsaved experiment in a draft file of its own, so that it survives a kill. A window locks its
/// drafts; one that nobody has locked was left behind.
class DraftKeeper : public QObject {
    Q_OBJECT

public:
    DraftKeeper(Session& session, NoticeBar& notices, QString folder);

    /// Offers the drafts that were left behind, one after the other, from the newest.
    void offerLeftovers();
    /// For when the user has chosen to close.
    void discard();

private:
    struct Draft {
        explicit Draft(const QString& file) : path(file), lock(file + ".lock") {}

        QString path;
        QLockFile lock;
        std::shared_ptr<const Scenario> written;
    };

    /// False if some work has no draft.
    bool write();
    void restore(const QString& path);

    Session& session_;
    NoticeBar& notices_;
    QString folder_;
    std::map<Experiment::Opening, Draft> drafts_;
    QTimer delay_;
    bool hasComplained_ = false;
};

} // namespace bouncescope
