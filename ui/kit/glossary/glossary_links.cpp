#include "ui/kit/glossary/glossary_links.h"

#include "core/output/text/glossary.h"
#include "ui/kit/glossary/glossary_dialog.h"
#include "ui/kit/theme/theme.h"

#include <QLabel>
#include <QRegularExpression>
#include <QTextBrowser>
#include <QToolTip>

namespace bouncescope {
namespace {

constexpr QLatin1String glossaryScheme("glossary:");

QString linkedText(const QString& text, QSet<QString>& linked) {
    const std::string bytes = text.toStdString();
    const std::string_view rest = bytes;
    QString html;
    std::size_t done = 0;
    for (const GlossaryMention& mention : glossaryMentions(bytes)) {
        const QString id = toQt(mention.entry->id);
        if (!linked.contains(id)) {
            linked.insert(id);
            html += toQt(rest.substr(done, mention.offset - done)) + "<a href=\"" + glossaryScheme + id +
                    "\">" + toQt(rest.substr(mention.offset, mention.length)) + "</a>";
            done = mention.offset + mention.length;
        }
    }
    return html + toQt(rest.substr(done));
}

void showDefinition(const QString& link, QWidget* over) {
    if (const GlossaryEntry* entry = glossaryEntryAt(link)) {
        QToolTip::showText(QCursor::pos(), definitionToolTip(*entry), over);
    } else {
        QToolTip::hideText();
    }
}

} // namespace

QString withGlossaryLinks(const QString& html, QSet<QString> skipped) {
    static const QRegularExpression markup(R"(<(a|h[1-6]|head|pre)\b.*?</\1>|<[^>]*>)",
                                           QRegularExpression::DotMatchesEverythingOption);
    QString linked;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : markup.globalMatch(html)) {
        linked += linkedText(html.mid(done, match.capturedStart() - done), skipped) + match.captured();
        done = match.capturedEnd();
    }
    return linked + linkedText(html.mid(done), skipped);
}

const GlossaryEntry* glossaryEntryAt(const QString& link) {
    return link.startsWith(glossaryScheme) ? findGlossaryEntry(link.mid(glossaryScheme.size()).toStdString())
                                           : nullptr;
}

QString definitionHtml(const GlossaryEntry& entry) {
    static const QRegularExpression code("`([^`]*)`");
    return toQt(entry.text).toHtmlEscaped().replace(code, "<code>\\1</code>");
}

QString definitionToolTip(const GlossaryEntry& entry) {
    return "<qt><b>" + toQt(entry.term).toHtmlEscaped() + "</b><br>" + definitionHtml(entry) + "</qt>";
}

bool openGlossaryLink(const QString& link, QWidget* from) {
    const GlossaryEntry* entry = glossaryEntryAt(link);
    if (entry != nullptr) {
        GlossaryDialog::openOver(from)->showEntry(*entry);
    }
    return entry != nullptr;
}

void followGlossaryLinks(QLabel* label) {
    label->setTextInteractionFlags(label->textInteractionFlags() | Qt::LinksAccessibleByMouse |
                                   Qt::LinksAccessibleByKeyboard);
    QObject::connect(label, &QLabel::linkActivated, label,
                     [label](const QString& link) { openGlossaryLink(link, label); });
    QObject::connect(label, &QLabel::linkHovered, label,
                     [label](const QString& link) { showDefinition(link, label); });
}

void followGlossaryLinks(QTextBrowser* browser) {
    browser->setOpenLinks(false);
    QObject::connect(browser, &QTextBrowser::anchorClicked, browser,
                     [browser](const QUrl& link) { openGlossaryLink(link.toString(), browser); });
    QObject::connect(browser, &QTextBrowser::highlighted, browser,
                     [browser](const QUrl& link) { showDefinition(link.toString(), browser); });
}

} // namespace bouncescope
