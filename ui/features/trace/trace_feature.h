#pragma once

#include "core/run/result/run.h"
#include "ui/kit/work/background_work.h"

namespace bouncescope {

class MainWindow;

/// Opens traces, and offers the example, What if and Size the pool.
class TraceFeature : public QObject {
    Q_OBJECT

public:
    explicit TraceFeature(MainWindow& window);

private:
    void addActions();
    bool open(const QString& nameOrPath);
    void play(const std::shared_ptr<const Run>& run, const QString& nameOrPath);
    void showProgress(const QString& path);

    MainWindow& window_;
    BackgroundWork work_;
};

} // namespace bouncescope
