#include "core/base/output_set.h"

#include "core/base/error.h"
#include "core/base/known_inputs.h"

#include <algorithm>

namespace bouncescope {

OutputFile& OutputSet::add(const std::filesystem::path& name) {
    refuseToWriteOverInput(name);
    if (name == "-" && writesToStandardOutput()) {
        throw InputError("two outputs cannot share standard output");
    }
    OutputFile& file = files_.emplace_back(name);
    if (!file.target().empty() && std::ranges::count(files_, file.target(), &OutputFile::target) > 1) {
        files_.pop_back();
        throw InputError(name.string(), 0, "two outputs would be written to this file");
    }
    return file;
}

bool OutputSet::writesToStandardOutput() const {
    return std::ranges::any_of(files_, [](const OutputFile& file) { return file.name() == "-"; });
}

void OutputSet::flush() {
    for (OutputFile& file : files_) {
        // An input may have named further inputs, as a lesson names its scenarios.
        refuseToWriteOverInput(file.name());
        file.flush();
    }
}

std::vector<std::filesystem::path> OutputSet::commit() {
    flush();
    std::ranges::for_each(files_, &OutputFile::prepareCommit);
    std::vector<std::filesystem::path> names;
    for (OutputFile& file : files_) {
        file.commit();
        names.push_back(file.name());
    }
    return names;
}

void writeOutput(const std::filesystem::path& name, const PendingWrite& write, const Progress& progress) {
    OutputSet outputs;
    write(outputs.add(name), progress);
    outputs.flush();
    reportProgress(progress, 1);
    outputs.commit();
}

} // namespace bouncescope
