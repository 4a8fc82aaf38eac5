#include "ui/kit/theme/system_theme.h"

#include <QApplication>
#include <QProcess>

namespace bouncescope {
namespace {

/// Qt 6.4 cannot read GNOME's preference.
bool gnomePrefersDark() {
    constexpr int patienceMilliseconds = 300;
    QProcess query;
    query.start("gsettings", {"get", "org.gnome.desktop.interface", "color-scheme"});
    return query.waitForFinished(patienceMilliseconds) && query.readAllStandardOutput().contains("dark");
}

bool desktopIsDark() {
    if (Theme::of(QApplication::palette()).isDark) {
        return true;
    }
    if (const QString gtkTheme = qEnvironmentVariable("GTK_THEME"); !gtkTheme.isEmpty()) {
        return gtkTheme.contains("dark", Qt::CaseInsensitive);
    }
    const QString desktop = qEnvironmentVariable("XDG_CURRENT_DESKTOP");
    return desktop.isEmpty() || (!desktop.contains("KDE") && gnomePrefersDark());
}

} // namespace

const Theme& systemTheme() {
    static const bool isDark = desktopIsDark();
    return isDark ? Theme::dark() : Theme::light();
}

} // namespace bouncescope
