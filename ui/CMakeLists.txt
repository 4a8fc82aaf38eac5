add_library(bouncescope_ui STATIC)
bouncescope_sources(bouncescope_ui .)
bouncescope_precompile(bouncescope_ui <QAbstractButton> <QApplication> <QBoxLayout> <QDialog> <QLabel> <QPainter> <QtEvents>)
set_target_properties(bouncescope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(bouncescope_ui
    PUBLIC bouncescope_core Qt6::Widgets Qt6::Charts Qt6::Svg spdlog::spdlog)
