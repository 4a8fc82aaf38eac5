#include "tests/support/suite.h"

#include "core/sources/trace/dat_helper.h"

#include <QApplication>
#include <QTemporaryDir>

#include <iostream>
#include <map>

namespace bouncescope::test {
namespace {

std::map<std::string, SuiteFactory>& suites() {
    static std::map<std::string, SuiteFactory> byName;
    return byName;
}

} // namespace

bool registerSuite(const char* sourceFile, SuiteFactory factory) {
    const std::string name = std::filesystem::path(sourceFile).filename();
    return suites().emplace(name.substr(0, name.rfind("_test.cpp")), std::move(factory)).second;
}

std::filesystem::path sourcePath(const std::string& relative) {
    return std::filesystem::path(BOUNCESCOPE_SOURCE_DIR) / relative;
}

std::filesystem::path fixturePath(const std::string& relative) {
    return sourcePath("tests/fixtures") / relative;
}

QString programPath() {
    return QStringLiteral(BOUNCESCOPE_PROGRAM);
}

} // namespace bouncescope::test

int main(int argc, char** argv) {
    bouncescope::actAsDatHelperIfAsked(argc, argv);
    const auto& suites = bouncescope::test::suites();
    if (argc < 2 || !suites.contains(argv[1])) {
        std::cerr << "usage: " << argv[0] << " SUITE [Qt Test options]\nsuites:\n";
        for (const auto& entry : suites) {
            std::cerr << "  " << entry.first << '\n';
        }
        return 2;
    }
    // Tests must neither read nor change the settings of whoever runs them.
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"}) {
        qputenv(variable, home.path().toLocal8Bit());
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    if (!qEnvironmentVariableIsSet("RC_PARAMS")) {
        qputenv("RC_PARAMS", "seed=1");
    }
    int applicationArguments = 1;
    const QApplication application(applicationArguments, argv);
    const auto suite = suites.at(argv[1])();
    return QTest::qExec(suite.get(), argc - 1, argv + 1);
}
