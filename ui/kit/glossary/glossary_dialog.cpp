#include "ui/kit/glossary/glossary_dialog.h"

#include "core/output/text/glossary.h"
#include "ui/kit/glossary/glossary_links.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/labels.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QTextBrowser>

#include <algorithm>

namespace bouncescope {

GlossaryDialog* GlossaryDialog::openOver(QWidget* from) {
    QWidget* window = from->window();
    auto* dialog = qobject_cast<GlossaryDialog*>(window);
    if (dialog == nullptr) {
        dialog = window->findChild<GlossaryDialog*>(QString(), Qt::FindDirectChildrenOnly);
    }
    if (dialog == nullptr) {
        dialog = new GlossaryDialog(window);
    }
    dialog->show();
    dialog->raise();
    dialog->activateWindow();
    return dialog;
}

GlossaryDialog::GlossaryDialog(QWidget* parent)
    : QDialog(parent), search_(new QLineEdit), heading_(captionLabel()), terms_(new QListWidget),
      meaning_(new QTextBrowser) {
    setWindowTitle(tr("Glossary"));
    search_->setPlaceholderText(tr("Search"));
    describeControl(search_, tr("Search the glossary"), tr("Up and Down choose among the terms found"));
    describeControl(terms_, tr("Terms"), tr("Choose a term to read what it means"));
    describeControl(meaning_, tr("Meaning"), tr("Tab moves from link to link, and Enter follows one"));
    terms_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    terms_->setFixedWidth(210);
    terms_->setSpacing(2);
    meaning_->setFont(textFont(15));
    meaning_->document()->setDocumentMargin(14);
    followGlossaryLinks(meaning_);
    auto* closeButton = new QPushButton(tr("Close"));
    closeButton->setAutoDefault(false);
    describeControl(closeButton, tr("Close"), tr("Close the glossary (Esc)"));

    auto* grid = new QGridLayout(this);
    grid->addWidget(search_, 0, 0);
    grid->addWidget(terms_, 1, 0);
    grid->addWidget(meaning_, 0, 1, 2, 1);
    grid->addWidget(heading_, 2, 0, 1, 2);
    grid->addWidget(closeButton, 2, 1, Qt::AlignRight);
    grid->setColumnStretch(1, 1);
    resize(700, 400);

    connect(search_, &QLineEdit::textEdited, this, &GlossaryDialog::search);
    connect(terms_, &QListWidget::currentRowChanged, this, &GlossaryDialog::showCurrent);
    connect(closeButton, &QPushButton::clicked, this, &QDialog::close);
    search({});
}

void GlossaryDialog::showEntry(const GlossaryEntry& entry) {
    showOnly({}, {});
    terms_->setCurrentRow(static_cast<int>(std::ranges::find(listed_, &entry) - listed_.begin()));
}

void GlossaryDialog::showOnly(const std::vector<const GlossaryEntry*>& entries, const QString& heading) {
    search_->clear();
    search_->setFocus();
    if (entries.empty()) {
        search({});
    } else {
        list(entries, heading);
    }
}

const GlossaryEntry* GlossaryDialog::currentEntry() const {
    const int row = terms_->currentRow();
    return row < 0 ? nullptr : listed_.at(row);
}

void GlossaryDialog::search(const QString& text) {
    const auto holds = [wanted = text.trimmed()](const std::string& part) {
        return toQt(part).contains(wanted, Qt::CaseInsensitive);
    };
    std::vector<const GlossaryEntry*> named;
    std::vector<const GlossaryEntry*> mentioned;
    for (const GlossaryEntry& entry : glossary()) {
        if (holds(entry.term) || std::ranges::any_of(entry.words, holds)) {
            named.push_back(&entry);
        } else if (holds(entry.text)) {
            mentioned.push_back(&entry);
        }
    }
    named.insert(named.end(), mentioned.begin(), mentioned.end());
    list(named, tr("%1 of %2 terms").arg(named.size()).arg(glossary().size()));
}

void GlossaryDialog::list(const std::vector<const GlossaryEntry*>& entries, const QString& heading) {
    terms_->setCurrentRow(-1);
    terms_->clear();
    listed_ = entries;
    for (const GlossaryEntry* entry : listed_) {
        terms_->addItem(toQt(entry->term));
    }
    heading_->setText(heading);
    terms_->setCurrentRow(0);
    showCurrent();
}

void GlossaryDialog::showCurrent() {
    const GlossaryEntry* entry = currentEntry();
    if (entry == nullptr) {
        meaning_->setPlainText(tr("No term matches the search."));
        return;
    }
    meaning_->setHtml("<h2>" + toQt(entry->term).toHtmlEscaped() + "</h2><p style='line-height:130%'>" +
                      withGlossaryLinks(definitionHtml(*entry), {toQt(entry->id)}) + "</p>");
}

void GlossaryDialog::keyPressEvent(QKeyEvent* event) {
    if (search_->hasFocus() && (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)) {
        const int row = terms_->currentRow() + (event->key() == Qt::Key_Up ? -1 : 1);
        terms_->setCurrentRow(std::min(std::max(row, 0), terms_->count() - 1));
        return;
    }
    QDialog::keyPressEvent(event);
}

} // namespace bouncescope
