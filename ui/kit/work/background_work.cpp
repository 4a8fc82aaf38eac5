#include "ui/kit/work/background_work.h"

#include <QProgressBar>

#include <utility>

namespace bouncescope {

BackgroundWork::BackgroundWork(QObject* parent) : QObject(parent) {
    readings_.setInterval(ProgressMeter::readingInterval);
    connect(&readings_, &QTimer::timeout, this, [this] {
        const ProgressMeter::Reading reading = current_->meter.read();
        emit progressed(reading.percent, QString::fromStdString(reading.text));
    });
}

BackgroundWork::~BackgroundWork() {
    requestStop();
    workers_.clear();
}

void BackgroundWork::start(Job job) {
    requestStop();
    std::erase_if(workers_, [](const std::future<void>& worker) {
        return worker.wait_for(std::chrono::seconds{0}) == std::future_status::ready;
    });
    const auto attempt = std::make_shared<Attempt>();
    workers_.push_back(
        std::async(std::launch::async, [this, work = std::move(job), attempt] { run(work, attempt); }));
    setCurrent(attempt);
    emit progressed(0, {});
}

void BackgroundWork::cancel() {
    requestStop();
    setCurrent(nullptr);
}

void BackgroundWork::requestStop() {
    if (current_) {
        current_->stop.request_stop();
    }
}

void BackgroundWork::showOn(QProgressBar& bar) {
    bar.setMinimumWidth(bar.fontMetrics().horizontalAdvance("100%, 1,000,000 requests/s, 100 min left"));
    bar.setVisible(isBusy());
    connect(this, &BackgroundWork::busyChanged, &bar, &QWidget::setVisible);
    connect(this, &BackgroundWork::progressed, &bar, [&bar](int percent, const QString& text) {
        bar.setValue(percent);
        bar.setFormat(text);
    });
}

void BackgroundWork::run(const Job& job, const std::shared_ptr<Attempt>& attempt) {
    std::function<void()> conclude;
    try {
        conclude = job([&attempt](const WorkDone& done) {
            attempt->meter.note(done);
            return !attempt->stop.stop_requested();
        });
    } catch (const Cancelled&) {
        conclude = [this] { emit stopped(); };
    } catch (const std::exception& error) {
        conclude = [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
    }
    mailbox_.post([this, attempt, conclude] {
        if (attempt == current_) {
            setCurrent(nullptr);
            conclude();
        }
    });
}

void BackgroundWork::setCurrent(std::shared_ptr<Attempt> attempt) {
    const bool wasBusy = isBusy();
    current_ = std::move(attempt);
    if (isBusy() != wasBusy) {
        isBusy() ? readings_.start() : readings_.stop();
        emit busyChanged(isBusy());
    }
}

} // namespace bouncescope
