#pragma once

#include "ui/session/frame.h"

#include <QObject>

namespace bouncescope {

/// The request and the stretch of time that every panel treats as chosen.
class Selection : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] std::optional<RequestId> request() const { return request_; }
    [[nodiscard]] std::optional<TimeSpan> range() const { return range_; }

    void setRequest(std::optional<RequestId> id);
    void setRange(std::optional<TimeSpan> span);
    void clear();

signals:
    void requestChanged();
    void rangeChanged();

private:
    std::optional<RequestId> request_;
    std::optional<TimeSpan> range_;
};

} // namespace bouncescope
