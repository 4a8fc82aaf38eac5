#include "tests/fuzz/fuzz_target.h"

#include "core/base/error.h"

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>

namespace bouncescope::fuzz {
namespace {

std::map<std::string, Target>& targets() {
    static std::map<std::string, Target> byName;
    return byName;
}

Target chosenTarget() {
    const char* name = std::getenv("FUZZ_TARGET");
    require(name != nullptr && targets().contains(name), "FUZZ_TARGET names a target");
    return targets().at(name);
}

} // namespace

bool registerTarget(const char* name, Target target) {
    return targets().emplace(name, target).second;
}

void require(bool holds, const char* rule) {
    if (!holds) {
        std::cerr << "broken rule: " << rule << '\n';
        std::abort();
    }
}

} // namespace bouncescope::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace bouncescope;
    static const fuzz::Target target = fuzz::chosenTarget();
    try {
        target({reinterpret_cast<const char*>(data), size});
    } catch (const InputError& error) {
        fuzz::require(*error.what() != '\0', "a refusal has a message");
    }
    return 0;
}
