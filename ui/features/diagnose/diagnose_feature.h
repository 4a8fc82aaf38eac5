#pragma once

namespace bouncescope {

class MainWindow;

/// Adds "Diagnose a kernel log" and "This machine", and lets the window open kernel logs.
void installDiagnosis(MainWindow& window);

} // namespace bouncescope
