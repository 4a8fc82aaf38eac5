#pragma once

#include <QByteArray>
#include <QStringList>

#include <nlohmann/json.hpp>

namespace bouncescope::test {

struct ProgramResult {
    int status = -1; ///< -1 after a crash
    QByteArray out;
    QByteArray err;

    [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out.toStdString()); }
};

/// Runs the built program as a script would: with no display.
ProgramResult runProgram(const QStringList& arguments, const QByteArray& input = {});

} // namespace bouncescope::test
