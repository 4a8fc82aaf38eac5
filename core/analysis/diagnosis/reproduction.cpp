#include "core/analysis/diagnosis/reproduction.h"

#include "core/analysis/diagnosis/findings.h"
#include "core/base/format.h"
#include "core/machine/boot/command_line.h"
#include "core/machine/devices/block_driver.h"
#include "core/machine/devices/network_driver.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace bouncescope {
namespace {

using Kind = KernelMessage::Kind;

/// Enough to put buffers beyond a 32-bit device.
constexpr Bytes roomyMemory = 8_GiB;
constexpr std::uint32_t narrowDevice = 32;
constexpr std::uint32_t victimRequests = 20;

MachineConfig machineInLog(const BootEvidence& evidence) {
    constexpr std::uint64_t mostCpus = 1024;
    MachineConfig machine{.kernel = evidence.kernel().shortName,
                          .platform = evidence.platform().name,
                          .memory = roomyMemory,
                          .cmdline = evidence.commandLineText()};
    for (const Kind kind : {Kind::Areas, Kind::Cpus}) {
        if (const KernelMessage* count = evidence.fact(kind)) {
            machine.cpus = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(count->count, 1, mostCpus));
        }
    }
    if (const KernelMessage* memory = evidence.fact(Kind::Memory)) {
        machine.memory =
            std::clamp(Bytes{roundUp(memory->size->count(), (1_MiB).count())}, 128_MiB, 65536_GiB);
    }
    return machine;
}

/// Gives the machine the logged pool, as far as the simulated one has room, and returns its size.
SlotCount givePool(Scenario& scenario, const BootDiagnosis& diagnosis, SlotCount fewest = segmentSlots) {
    MachineConfig& machine = scenario.machine;
    const std::uint64_t slotCount =
        std::clamp<std::uint64_t>(diagnosis.poolSlots.value_or(defaultPoolSlots), fewest, slotsFor(1_GiB));
    const bool forced = swiotlbChoiceOf(machine).mode == ForceMode::Force;
    machine.cpus =
        std::min(machine.cpus, static_cast<std::uint32_t>(std::bit_floor(slotCount / segmentSlots)));
    machine.cmdline = swiotlbOptionText({slotCount, {}, forced ? ForceMode::Force : ForceMode::Default});
    if (findPlatform(machine.platform).encrypted && slotCount == defaultPoolSlots) {
        // Such a guest takes the default size for no choice, and sizes the pool by its memory.
        machine.memory = 1_GiB;
    }
    // Not every kernel halves a pool that does not fit.
    for (SwiotlbChoice choice = swiotlbChoiceOf(machine);
         !boot(machine, scenario.init).hasPool() && *choice.slotCount > fewest;) {
        *choice.slotCount /= 2;
        machine.cmdline = swiotlbOptionText(choice);
    }
    return boot(machine, scenario.init).pool.slotCount;
}

/// The device that fails: one mapping a request, with no retry.
WorkloadSpec victimOf(Bytes request, Nanoseconds pause) {
    return WorkloadSpec{.kind = "block", .dmaBits = narrowDevice}
        .set(transfer::size, request * victimRequests)
        .set(transfer::block, request)
        .set(disk::minAlignMask, 0)
        .set(disk::pause, pause)
        .set(disk::contiguous, true)
        .set(disk::ignoresMaxMapping, request > largestMapping)
        .set(disk::retries, false);
}

/// A receive ring takes `count` buffers and keeps them, while the victim asks for `request` again and again.
void crowdPool(Scenario& scenario, std::uint64_t count, SlotCount slotsEach, Bytes request) {
    // Assumed: long enough for the ring to fill, within a few of the pauses.
    const Nanoseconds pause = std::chrono::milliseconds(1 + slotSize * slotsEach * count / 8_MiB);
    scenario.workloads = {WorkloadSpec{.kind = "network", .dmaBits = narrowDevice}
                              .set(network::packets, 1)
                              .set(network::packet, slotSize * slotsEach)
                              .set(network::ring, static_cast<std::uint32_t>(count))
                              .set(network::interval, pause * victimRequests),
                          victimOf(request, pause)};
}

std::string exhaustPool(Scenario& scenario, const BootDiagnosis& boot, Bytes request) {
    constexpr SlotCount ringLength = 512;
    const SlotCount pool = givePool(scenario, boot);
    const SlotCount slotsEach = std::clamp<SlotCount>(std::bit_floor(pool / ringLength), 1, segmentSlots);
    crowdPool(scenario, pool / slotsEach, slotsEach, request);
    return fmt::format("A receive ring fills a pool of {}, and then requests of {} find no slots.",
                       poolInWords(pool), formatBytes(request));
}

std::string fragmentPool(Scenario& scenario, const BootDiagnosis& boot, Bytes logged) {
    // A buffer of over half a segment has one to itself. Under 90% of it, the pool does not count as
    // exhausted.
    constexpr std::uint64_t fewest = segmentSlots / 2 + 2;
    constexpr std::uint64_t most = 112;
    // The holes of several segments must add up to more than the request.
    const SlotCount pool = givePool(scenario, boot, 4 * segmentSlots);
    const KernelMessage& failure = boot.evidence.failures.at(Cause::Fragmented).first;
    const Bytes request = std::max(logged, slotSize * (segmentSlots - most + 2));
    const std::uint64_t blocking = roundUp(segmentSlots + 1 - slotsFor(request), 2);
    const std::uint64_t asLogged = *failure.usedSlots * segmentSlots / *failure.poolSlots / 2 * 2;
    const auto slotsEach = static_cast<SlotCount>(std::clamp(std::max(asLogged, blocking), fewest, most));
    crowdPool(scenario, pool / segmentSlots, slotsEach, request);
    return fmt::format(
        "A receive ring holds {} slots of every segment in a pool of {}, so requests of {}{} find "
        "no run long enough.",
        slotsEach, poolInWords(pool), formatBytes(request),
        request == logged ? "" : " (larger than the log's)");
}

/// Sets the pool and the workloads, and says what they do.
std::string arrangeFailure(Scenario& scenario, const BootDiagnosis& boot) {
    constexpr std::chrono::milliseconds pause{1};
    constexpr Bytes largestRequest = 4_MiB;
    const FailureGroup& group = boot.evidence.failures.at(boot.cause);
    const Bytes logged =
        (boot.cause == Cause::Oversized ? group.largest : group.first).size.value_or(smallestPage);
    const Bytes request =
        std::clamp(logged, 1_B, boot.cause == Cause::Oversized ? largestRequest : largestMapping);
    scenario.machine.memory = std::max(scenario.machine.memory, roomyMemory);
    scenario.workloads = {victimOf(request, pause)};
    switch (boot.cause) {
    case Cause::NoPool:
        if (swiotlbChoiceOf(scenario.machine).mode == ForceMode::NoForce) {
            scenario.machine.cmdline = "swiotlb=noforce";
        } else {
            scenario.machine.cmdline.clear();
            scenario.init.addressingLimit = false;
        }
        return "A 32-bit device gets buffers above 4 GiB, and the kernel has made no pool.";
    case Cause::AddressOverflow:
        scenario.init.any = true;
        scenario.machine.cmdline.clear();
        return "SWIOTLB_ANY stands for whatever put the pool beyond the reach of a 32-bit device.";
    case Cause::Oversized:
        givePool(scenario, boot);
        return fmt::format("A driver maps {} at once{}, which fails even in an empty pool.",
                           formatBytes(request),
                           request == logged ? "" : " (the most that the simulated disk takes)");
    case Cause::Fragmented:
        return fragmentPool(scenario, boot, request);
    case Cause::FullUnknown:
        return "The log does not say why the pool refused, so exhaustion is assumed. " +
               exhaustPool(scenario, boot, request);
    default:
        return exhaustPool(scenario, boot, request);
    }
}

} // namespace

std::optional<Scenario> reproduce(const BootDiagnosis& boot) {
    if (boot.cause == Cause::NoEvidence) {
        return std::nullopt;
    }
    Scenario scenario{.title = "From a log: " + boot.findings.front().title,
                      .machine = machineInLog(boot.evidence)};
    scenario.description = isFailure(boot.cause)
                               ? arrangeFailure(scenario, boot)
                               : "A machine boots with the log's command line and lists a directory.";
    scenario.description += " The traffic, and whatever else the log does not give, is assumed.";
    if (const std::string& usual = boot.evidence.platform().mountOptions; !usual.empty()) {
        scenario.mount.options = usual;
    }
    return scenario;
}

} // namespace bouncescope
