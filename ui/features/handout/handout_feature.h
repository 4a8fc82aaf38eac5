#pragma once

namespace bouncescope {

class LessonPlayer;
class MainWindow;

/// Adds "Export a lesson" to the File menu. It offers the lesson that `player` has open.
void installHandouts(MainWindow& window, const LessonPlayer& player);

} // namespace bouncescope
