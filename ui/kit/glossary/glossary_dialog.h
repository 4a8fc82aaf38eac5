#pragma once

#include <QDialog>

#include <vector>

class QLabel;
class QLineEdit;
class QListWidget;
class QTextBrowser;

namespace bouncescope {

struct GlossaryEntry;

/// The terms on the left, with a search, and the chosen one's meaning on the right.
class GlossaryDialog : public QDialog {
    Q_OBJECT

public:
    /// Shows and raises the one glossary of the window that holds `from`.
    static GlossaryDialog* openOver(QWidget* from);

    void showEntry(const GlossaryEntry& entry);
    /// Lists only these, and shows the first. With none, it lists all.
    void showOnly(const std::vector<const GlossaryEntry*>& entries, const QString& heading);
    /// Null if the search has found nothing.
    [[nodiscard]] const GlossaryEntry* currentEntry() const;

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    explicit GlossaryDialog(QWidget* parent);

    void search(const QString& text);
    void list(const std::vector<const GlossaryEntry*>& entries, const QString& heading);
    void showCurrent();

    QLineEdit* search_;
    QLabel* heading_;
    QListWidget* terms_;
    QTextBrowser* meaning_;
    std::vector<const GlossaryEntry*> listed_;
};

} // namespace bouncescope
