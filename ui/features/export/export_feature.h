#pragma once

namespace bouncescope {

class MainWindow;

/// Makes Export open its dialog, on the chart that is shown and the instant at the playhead.
void installExport(MainWindow& window);

} // namespace bouncescope
