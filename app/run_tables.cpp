#include "app/run_tables.h"

#include "core/output/files/mapping_csv.h"
#include "core/output/files/request_csv.h"

namespace bouncescope {

void RunTables::addOptionsTo(CLI::App& command) {
    addOutputOption(command, "--csv", "Write a row for each request; - for standard output");
    addOutputOption(command, "--mappings", "Write a CSV row for each mapping; - for standard output");
}

RunTables::RunTables(Job& job)
    : job_(job), requests_(job.output("--csv")), mappings_(job.output("--mappings")) {}

void RunTables::write(const Run& run) const {
    if (requests_ != nullptr) {
        writeRequestCsv(run, *requests_, job_.writing());
    }
    if (mappings_ != nullptr) {
        writeMappingCsv(*mappings_, run, {Nanoseconds{0}, run.end}, job_.writing());
    }
}

} // namespace bouncescope
