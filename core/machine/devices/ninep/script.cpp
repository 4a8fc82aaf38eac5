#include "core/machine/devices/ninep/script.h"

namespace bouncescope {
namespace {

Script listing(const FileWorkload& workload, const NinepClient& client) {
    return {{client.statAndOpenDirectory(directoryNameLength) +
             client.readDirectory(workload.entries, entryNameLength)},
            {client.statEntry(entryNameLength), workload.entries},
            {client.closeDirectory()}};
}

Script reading(const FileWorkload& workload, const NinepClient& client, bool firstTask) {
    return withFile(firstTask ? client.openFile(readNameLength) : client.openAgain(),
                    client.cachesData()
                        ? Script{{client.readAhead(workload.size, workload.block), 1, true}}
                        : inBlocks(workload, [&](Bytes size) { return client.read(size, workload.offset); }),
                    firstTask ? client.closeFile(0_B) : client.closeAgain());
}

Script writing(const FileWorkload& workload, const NinepClient& client) {
    return withFile(client.createFile(writtenNameLength),
                    inBlocks(workload, [&](Bytes size) { return client.write(size, workload.offset); }),
                    client.closeFile(workload.size));
}

Script smallFiles(const FileWorkload& workload, const NinepClient& client) {
    const Bytes size = workload.size;
    return forEachFile(workload, [&](std::size_t nameLength) {
        return client.createFile(nameLength) + client.write(size, workload.offset) + client.closeFile(size);
    });
}

Script draftScript(const FileWorkload& workload, const NinepClient& client, bool firstTask) {
    switch (workload.job) {
    case FileJob::List:
        return listing(workload, client);
    case FileJob::Read:
        return reading(workload, client, firstTask);
    case FileJob::Write:
        return writing(workload, client);
    case FileJob::SmallFiles:
        break;
    }
    return smallFiles(workload, client);
}

} // namespace

Script scriptOf(const FileWorkload& workload, const NinepClient& client, bool firstTask) {
    return withoutEmptyCalls(draftScript(workload, client, firstTask));
}

} // namespace bouncescope
