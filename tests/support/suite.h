#pragma once

// QCOMPARE on a JSON value tries every conversion, and so needs this type complete.
#include <QFloat16>
#include <QObject>
#include <QString>
#include <QTest>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace bouncescope::test {

using SuiteFactory = std::function<std::unique_ptr<QObject>()>;

/// Files a Qt Test class under its source file's name, less "_test.cpp".
bool registerSuite(const char* sourceFile, SuiteFactory factory);

/// A file of the source tree, by its path from the top.
std::filesystem::path sourcePath(const std::string& relative);
/// A file under tests/fixtures.
std::filesystem::path fixturePath(const std::string& relative);
/// The built bouncescope program.
QString programPath();

} // namespace bouncescope::test

#define BOUNCESCOPE_SUITE(Suite)                                                                             \
    [[maybe_unused]] static const bool registered##Suite =                                                   \
        bouncescope::test::registerSuite(__FILE__, [] { return std::make_unique<Suite>(); });
