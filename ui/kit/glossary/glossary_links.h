#pragma once

#include <QSet>
#include <QString>

class QLabel;
class QTextBrowser;
class QWidget;

namespace bouncescope {

struct GlossaryEntry;

// A link to the glossary is "glossary:" and an entry's id, as in <a href="glossary:slot">.

/// Links the first mention of each term, outside links and headings. `html` must be well escaped.
/// `skipped` holds the ids of entries that are to get no link.
QString withGlossaryLinks(const QString& html, QSet<QString> skipped = {});
/// Null if the link leads elsewhere.
const GlossaryEntry* glossaryEntryAt(const QString& link);
/// An entry's text as HTML, without links.
QString definitionHtml(const GlossaryEntry& entry);
QString definitionToolTip(const GlossaryEntry& entry);

/// Opens the glossary over the window that holds `from`. False if the link leads elsewhere.
bool openGlossaryLink(const QString& link, QWidget* from);
/// A click or Enter on a link then opens the glossary, and hovering shows the definition.
/// No other kind of link is followed.
void followGlossaryLinks(QLabel* label);
void followGlossaryLinks(QTextBrowser* browser);

} // namespace bouncescope
