#pragma once

#include "core/machine/dma/mapping.h"

#include <QSet>
#include <QTreeWidget>

#include <span>

namespace bouncescope {

/// A request's mappings, a row for each buffer, which opens into its pages.
class MappingTree : public QTreeWidget {
    Q_OBJECT

public:
    MappingTree();

    void setMappings(std::span<const Mapping> mappings);

private:
    QSet<int> openRoles_; ///< stay open from one request to the next
};

} // namespace bouncescope
