#pragma once

#include "ui/kit/widgets/labels.h"

namespace bouncescope {

struct GlossaryMention;

/// Wrapped plain text whose glossary terms are links.
class GlossaryLabel : public QLabel {
    Q_OBJECT

public:
    explicit GlossaryLabel(const QFont& font, QPalette::ColorRole role = QPalette::WindowText);

    void setPlainText(const QString& text);

protected:
    void changeEvent(QEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void showLinked();

    QString plain_;
};

/// A field's caption. If it starts with a glossary term, that is a link; F1 in the field does the same.
class GlossaryCaption : public LineLabel {
    Q_OBJECT

public:
    using LineLabel::LineLabel;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// With no entry if the caption starts with no term.
    [[nodiscard]] GlossaryMention leadingTerm() const;
};

} // namespace bouncescope
