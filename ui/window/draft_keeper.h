#pragma once

#include "ui/session/session.h"

#include <QLockFile>

namespace bouncescope {

class NoticeBar;

/// Keeps unsaved work in a draft file, so that it survives a kill. Each window locks its own draft;
/// one that nobody has locked was left behind.
class DraftKeeper : public QObject {
    Q_OBJECT

public:
    DraftKeeper(Session& session, NoticeBar& notices, const QString& folder);

    /// Offers the newest draft that was left behind, if there is one.
    void offerLeftover();
    /// For when the user has chosen to close.
    void discard();

private:
    void write();
    void restore(const QString& path);

    Session& session_;
    NoticeBar& notices_;
    QString folder_;
    QString path_;
    QLockFile lock_;
    QTimer delay_;
    bool hasComplained_ = false;
};

} // namespace bouncescope
