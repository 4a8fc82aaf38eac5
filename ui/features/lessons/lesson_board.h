#pragma once

#include <QTextBrowser>

#include <string>

namespace bouncescope {

/// A step's table or pseudocode, in the largest type that fits.
class LessonBoard : public QTextBrowser {
    Q_OBJECT

public:
    LessonBoard();

    void showMarkdown(std::string markdown, int largestPixels);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void fit();

    std::string markdown_;
    int largestPixels_ = 0;
};

} // namespace bouncescope
