#include "core/analysis/diagnosis/boot_evidence.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/machine/boot/boot.h"
#include "core/machine/kernel/kernel_catalog.h"
#include "core/machine/swiotlb/geometry.h"

#include <algorithm>
#include <utility>

namespace bouncescope {
namespace {

using Kind = KernelMessage::Kind;

bool isOverflow(const KernelMessage& message) {
    return message.kind == Kind::BufferOverflow || message.kind == Kind::SlotOverflow;
}

bool saysThereIsNoPool(const KernelMessage& message) {
    return message.kind == Kind::NoPoolToUse || message.kind == Kind::BounceForbidden ||
           message.kind == Kind::SetupPanic;
}

/// Some 5.x kernels take the error value of a failed search for a slot's address, and report that.
bool reportsErrorAsAddress(const KernelMessage& message) {
    return message.kind == Kind::SlotOverflow &&
           (message.address == Address{~std::uint64_t{0}} || message.address == Address{~std::uint32_t{0}});
}

/// Old messages give the name without the driver.
bool isSameDevice(const std::string& a, const std::string& b) {
    return a.ends_with(b) || b.ends_with(a);
}

void followUse(std::optional<UseTrend>& trend, const KernelMessage& failure) {
    const std::uint64_t used = *failure.usedSlots;
    if (!trend) {
        trend = UseTrend{.first = failure, .peak = used};
    }
    // Requests in flight come and go on top of what has leaked.
    const std::uint64_t wobble = failure.poolSlots.value_or(0) / 200;
    trend->fell = trend->fell || used + wobble < trend->peak;
    trend->rises += used > trend->peak ? 1 : 0;
    trend->peak = std::max(trend->peak, used);
    trend->last = failure;
}

} // namespace

const KernelMessage* BootEvidence::fact(Kind kind) const {
    const auto found = facts.find(kind);
    return found == facts.end() ? nullptr : &found->second;
}

const KernelMessage* BootEvidence::commandLine() const {
    return fact(facts.contains(Kind::CommandLine) ? Kind::CommandLine : Kind::EarlyCommandLine);
}

std::string BootEvidence::commandLineText() const {
    return commandLine() != nullptr ? commandLine()->text : "";
}

std::string BootEvidence::releaseText() const {
    return facts.contains(Kind::Version) ? fact(Kind::Version)->text : "";
}

KernelProfile BootEvidence::kernel() const {
    const auto named = tryResolveKernel(releaseText());
    if (!named) {
        return resolveKernel(MachineConfig{}.kernel);
    }
    // A vendor has backported areas, and probably what came with them.
    if (!named->hasAreas && facts.contains(Kind::Areas)) {
        for (const KnownKernel& known : kernelCatalog().kernels) {
            if (KernelProfile later = resolveKernel(known.name); later.hasAreas) {
                return later;
            }
        }
    }
    return *named;
}

const Platform& BootEvidence::platform() const {
    for (const Kind kind : {Kind::Encrypted, Kind::PlatformSign}) {
        if (const KernelMessage* sign = fact(kind)) {
            return findPlatform(sign->text);
        }
    }
    const Platform* byRelease = platformWithRelease(releaseText());
    return byRelease != nullptr ? *byRelease : findPlatform(MachineConfig{}.platform);
}

SwiotlbChoice BootEvidence::swiotlbChoice() const {
    return swiotlbChoiceOf(commandLineText(), syntaxOf(kernel()));
}

const KernelMessage* BootEvidence::signOfNoPool() const {
    if (facts.contains(Kind::PoolReleased)) {
        return fact(Kind::PoolReleased);
    }
    const bool forbidden = swiotlbChoice().mode == ForceMode::NoForce;
    if (const KernelMessage* range = fact(Kind::PoolRange)) {
        // Under noforce, older kernels make a pool of one slot and never use it.
        return forbidden && range->poolSlots < segmentSlots ? commandLine() : nullptr;
    }
    if (facts.contains(Kind::PoolMissing)) {
        return fact(Kind::PoolMissing);
    }
    return forbidden ? commandLine() : nullptr;
}

const KernelMessage* BootEvidence::signOfPool() const {
    for (const Kind kind : {Kind::PoolRange, Kind::PoolHalved, Kind::PoolCut, Kind::PoolResized, Kind::Areas,
                            Kind::PoolInUse, Kind::Encrypted}) {
        if (facts.contains(kind)) {
            return signOfNoPool() == nullptr ? fact(kind) : nullptr;
        }
    }
    return nullptr;
}

bool BootEvidence::poolFellShort() const {
    const KernelMessage* range = fact(Kind::PoolRange);
    return facts.contains(Kind::PoolHalved) || facts.contains(Kind::PoolCut) ||
           (range != nullptr && range->poolSlots < swiotlbChoice().slotCount);
}

std::uint64_t BootEvidence::failureCount() const {
    std::uint64_t count = suppressed;
    for (const auto& [cause, group] : failures) {
        count += group.count;
    }
    return count;
}

void EvidenceCollector::add(const KernelMessage& message) {
    if (startsAnotherBoot(message)) {
        closeBoot();
    }
    if (message.kind == Kind::NewBoot) {
        return;
    }
    if (boot_.firstLine == 0) {
        boot_.firstLine = message.line.number;
    }
    message.isFailure() ? addFailure(message) : addFact(message);
}

std::vector<BootEvidence> EvidenceCollector::finish() {
    closeBoot();
    return std::move(boots_);
}

/// A log that went through grep has lost its separators, but a boot says some things only once.
bool EvidenceCollector::startsAnotherBoot(const KernelMessage& message) const {
    const KernelMessage* earlier = boot_.fact(message.kind);
    switch (message.kind) {
    case Kind::NewBoot:
        return true;
    case Kind::Version:
        return earlier != nullptr || (pending_ && (message.uptime || message.wallClock));
    case Kind::CommandLine:
    case Kind::EarlyCommandLine:
        // Without a stamp it may be /proc/cmdline, pasted below the log.
        return earlier != nullptr && !earlier->text.ends_with(" \\") &&
               (message.kind == Kind::CommandLine || message.uptime || message.wallClock);
    case Kind::PoolRange:
        return earlier != nullptr && (pending_ || earlier->address != message.address);
    default:
        return false;
    }
}

void EvidenceCollector::closeBoot() {
    settlePending();
    boot_.suppressed = counts_[counts_[Kind::Suppressed] > 0 ? Kind::Suppressed : Kind::SuppressedEchoes];
    if (boot_.suppressed > 0 && boot_.failures.empty()) {
        FailureGroup& hidden = boot_.failures[Cause::FullUnknown];
        hidden.first = hidden.largest =
            *boot_.fact(counts_[Kind::Suppressed] > 0 ? Kind::Suppressed : Kind::SuppressedEchoes);
    }
    if (boot_.firstLine != 0) {
        if (boots_.size() == mostBoots) {
            throw InputError("the log holds more than " + formatCountOf(mostBoots, "boot") +
                             "; give a part of it");
        }
        boots_.push_back(std::move(boot_));
    }
    boot_ = {};
    counts_.clear();
}

void EvidenceCollector::addFact(const KernelMessage& message) {
    constexpr std::size_t longestCommandLine = 4096;
    KernelMessage& kept = boot_.facts[message.kind];
    if (message.kind == Kind::Suppressed || message.kind == Kind::SuppressedEchoes) {
        counts_[message.kind] += message.count * std::min<std::uint64_t>(message.times, 1U << 20U);
    }
    // The newest kernels spread a long command line over several messages.
    if (kept.text.ends_with(" \\") && kept.text.size() < longestCommandLine) {
        kept.text.pop_back();
        kept.text += message.text;
        kept.line = message.text.find("swiotlb") == std::string::npos ? kept.line : message.line;
    } else {
        kept = message;
    }
}

void EvidenceCollector::addFailure(const KernelMessage& message) {
    if (!absorbEcho(message)) {
        settlePending();
        pending_ = message;
    }
    counts_[message.kind] += message.times;
    if (message.kind == Kind::CoherentFailed) {
        pendingCoherent_ = message.line;
    }
}

bool EvidenceCollector::absorbEcho(const KernelMessage& message) {
    if (!pending_ || message.kind == Kind::Full || saysThereIsNoPool(message)) {
        return false;
    }
    if (message.kind == Kind::FullPanic) {
        return pending_->kind != Kind::FullPanic;
    }
    const bool sameDevice = isSameDevice(pending_->device, message.device);
    if (pending_->kind == Kind::BounceForbidden && sameDevice &&
        (isOverflow(message) || message.kind == Kind::OutOfSpace)) {
        pending_->size = message.size;
        return true;
    }
    if (pending_->kind != Kind::Full) {
        return false;
    }
    if (isOverflow(message)) {
        return sameDevice || reportsErrorAsAddress(message);
    }
    // Each full pool has one echo, though several CPUs may mix theirs up.
    if (counts_[message.kind] >= counts_[Kind::Full] || (!sameDevice && pending_->size != message.size)) {
        return false;
    }
    pending_->size = std::max(pending_->size, message.size);
    if (pending_->device.empty()) {
        pending_->device = message.device;
    }
    return true;
}

Cause EvidenceCollector::causeOf(const KernelMessage& failure) const {
    if (saysThereIsNoPool(failure) || failure.poolSlots == 0) {
        return Cause::NoPool;
    }
    if (isOverflow(failure) && !reportsErrorAsAddress(failure)) {
        const bool poolInSight = failure.kind == Kind::SlotOverflow || counts_.contains(Kind::Full) ||
                                 boot_.signOfPool() != nullptr;
        return poolInSight ? Cause::AddressOverflow : Cause::NoPool;
    }
    if (failure.size > largestMapping) {
        return Cause::Oversized;
    }
    if (!failure.usedSlots) {
        return Cause::FullUnknown;
    }
    const std::uint64_t total = *failure.poolSlots;
    const bool nearlyFull = *failure.usedSlots * 10 >= total * 9;
    return nearlyFull || *failure.usedSlots + slotsFor(*failure.size) > total ? Cause::Exhausted
                                                                              : Cause::Fragmented;
}

void EvidenceCollector::settlePending() {
    constexpr std::size_t mostDevices = 8;
    if (!pending_) {
        return;
    }
    const KernelMessage failure = *std::exchange(pending_, std::nullopt);
    const Cause cause = causeOf(failure);
    if (mayBeForWantOfRoom(cause)) {
        boot_.largestFullPool = std::max(boot_.largestFullPool, failure.poolSlots.value_or(0));
    }
    FailureGroup& group = boot_.failures[cause];
    if (group.count == 0) {
        group.first = group.largest = failure;
    } else if (failure.size > group.largest.size) {
        group.largest = failure;
    }
    group.count += failure.times;
    const auto isKnown = [&](const std::string& device) { return isSameDevice(device, failure.device); };
    if (!failure.device.empty() && group.devices.size() < mostDevices &&
        std::ranges::none_of(group.devices, isKnown)) {
        group.devices.push_back(failure.device);
    }
    if (pendingCoherent_) {
        group.coherent = std::exchange(pendingCoherent_, std::nullopt);
    }
    if (!boot_.firstFailure || (!boot_.firstFailure->usedSlots && failure.usedSlots)) {
        boot_.firstFailure = failure;
    }
    if (failure.usedSlots) {
        followUse(boot_.trend, failure);
    }
}

} // namespace bouncescope
