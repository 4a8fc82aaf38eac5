add_library(bouncescope_ui STATIC)
bouncescope_target(bouncescope_ui
    PRECOMPILE <QAbstractButton> <QApplication> <QBoxLayout> <QDialog> <QLabel> <QPainter> <QtEvents>)
target_link_libraries(bouncescope_ui
    PUBLIC bouncescope_core Qt6::Widgets Qt6::Charts Qt6::Svg spdlog::spdlog)

# Every header goes through moc, so that adding Q_OBJECT to one needs no new configuration.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.h)
foreach(header IN LISTS headers)
    bouncescope_moc(bouncescope_ui "${CMAKE_CURRENT_SOURCE_DIR}/${header}" "${header}.moc")
endforeach()
list(TRANSFORM headers APPEND .moc OUTPUT_VARIABLE mocs)
set(meta_objects "${CMAKE_CURRENT_BINARY_DIR}/generated/meta_objects.cpp")
bouncescope_join("${meta_objects}" ${mocs})

set(cold kit/work kit/glossary panels/boot window features)
bouncescope_unit(bouncescope_ui panels FOLDERS kit session panels WITHOUT ${cold})
bouncescope_unit(bouncescope_ui window COLD FOLDERS ${cold} WITH "${meta_objects}")
