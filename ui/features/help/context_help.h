#pragma once

#include <vector>

class QString;
class QWidget;

namespace bouncescope {

struct GlossaryEntry;

/// The entries that a panel's pictures rest on, by the panel's name. Empty for most panels of features.
std::vector<const GlossaryEntry*> termsOfPanel(const QString& name);
/// The entries that a control's name and help mention, then those of the panel that holds it.
std::vector<const GlossaryEntry*> termsAround(const QWidget& widget);

/// Opens the glossary at the terms around a widget.
void explainWidget(QWidget& widget);
/// Shows the tooltip that the pointer would bring up.
void showToolTipOf(QWidget& widget);

} // namespace bouncescope
