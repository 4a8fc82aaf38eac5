#pragma once

#include "core/run/result/run.h"

#include <QWidget>

namespace bouncescope {

class GlossaryLabel;
class LineLabel;
class MappingTree;
class Waterfall;

/// What a request's copies came to, or why it failed.
QString conclusionOf(const RequestDetail& request, const Coverage& coverage);

/// Where did one request's time go, and what did it map?
class InspectorPanel : public QWidget {
    Q_OBJECT

public:
    InspectorPanel();

    [[nodiscard]] QWidget* headerWidget() const;
    /// Null if the run has no request to show.
    void showRequest(const RequestDetail* request, const Run& run);

signals:
    void headingChanged(const QString& heading);

private:
    std::optional<RequestDetail> shown_;
    LineLabel* latency_;
    GlossaryLabel* device_;
    LineLabel* timeCaption_;
    Waterfall* waterfall_;
    LineLabel* mappingCount_;
    MappingTree* mappings_;
    GlossaryLabel* conclusion_;
};

} // namespace bouncescope
