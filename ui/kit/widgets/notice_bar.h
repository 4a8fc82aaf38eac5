#pragma once

#include <QTimer>
#include <QWidget>

#include <functional>
#include <vector>

class QHBoxLayout;
class QLabel;

namespace bouncescope {

/// One message that floats over the top of its parent, in place of a dialog. A new one replaces it.
class NoticeBar : public QWidget {
    Q_OBJECT

public:
    struct Choice {
        QString label;
        std::function<void()> act;
    };

    explicit NoticeBar(QWidget* parent);

    /// Stays until it is dismissed, or until clearError().
    void showError(const QString& text);
    /// Goes by itself, unless it offers choices.
    void showRemark(const QString& text, const std::vector<Choice>& choices = {});
    void clearError();
    /// Hides a remark that would go by itself.
    void clearRemark();
    /// Empty while it is hidden.
    [[nodiscard]] QString text() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void present(const QString& text, bool isError, const std::vector<Choice>& choices);
    void place();

    QLabel* label_;
    QHBoxLayout* choiceRow_;
    QTimer expiry_;
    bool isError_ = false;
};

} // namespace bouncescope
