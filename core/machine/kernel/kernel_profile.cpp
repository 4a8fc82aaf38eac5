#include "core/machine/kernel/kernel_profile.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/machine/kernel/kernel_catalog.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace bouncescope {
namespace {

KernelBehaviour behaviourOf(const KernelCatalog& catalog, const KernelRelease& release) {
    KernelBehaviour behaviour;
    for (const BehaviourRange& range : catalog.ranges) {
        if (range.covers(release)) {
            range.apply(behaviour);
        }
    }
    return behaviour;
}

std::vector<KernelTrait> traitsOf(const KernelCatalog& catalog, const KernelRelease& release) {
    std::vector<KernelTrait> traits;
    for (const BehaviourRange& range : catalog.ranges) {
        if (!range.covers(release)) {
            continue;
        }
        if (const auto known = std::ranges::find(traits, range.key, &KernelTrait::key);
            known != traits.end()) {
            known->text = range.text;
        } else {
            traits.push_back({range.key, range.text});
        }
    }
    std::erase_if(traits, [](const KernelTrait& trait) { return trait.text.empty(); });
    return traits;
}

const KnownKernel* kernelWithCommit(const KernelCatalog& catalog, std::string_view digits) {
    constexpr std::size_t shortestCommit = 7;
    const auto found = std::ranges::find_if(catalog.kernels, [digits](const KnownKernel& kernel) {
        return digits.size() >= shortestCommit && !kernel.commit.empty() &&
               (kernel.commit.starts_with(digits) || digits.starts_with(kernel.commit));
    });
    return found == catalog.kernels.end() ? nullptr : &*found;
}

/// True if only backports from the changelogs lie between two releases of one series.
bool changelogsExplain(const KernelCatalog& catalog, const KernelRelease& release, KernelVersion other) {
    return std::ranges::all_of(catalog.ranges, [&](const BehaviourRange& range) {
        return range.covers(release) == range.covers({other}) ||
               std::ranges::any_of(range.backports, [other](const Backport& backport) {
                   return backport.since.isInSeriesOf(other) && !backport.isAssumed;
               });
    });
}

struct KernelEvidence {
    KernelStanding standing;
    std::string sentence;
};

/// From a recording or a source of the release's own series, if there is one.
std::optional<KernelEvidence> evidenceInSeries(const KernelCatalog& catalog, const KernelRelease& release,
                                               const KernelBehaviour& behaviour) {
    std::optional<KernelEvidence> evidence;
    for (const KnownKernel& known : catalog.kernels) {
        const bool isRecorded = !known.recorded.empty();
        if (!known.version.isInSeriesOf(release.version) || (!isRecorded && known.read.empty())) {
            continue;
        }
        const std::string source =
            isRecorded ? known.recorded + ", which was recorded" : known.read + ", whose source was read";
        const std::string name = release.version.text();
        if (release.isDevelopment && release.version != known.version) {
            evidence = {KernelStanding::Assumed,
                        fmt::format("This is a development kernel, so which changes it has is assumed. "
                                    "The nearest is {}.",
                                    source)};
        } else if (behaviour == behaviourOf(catalog, {known.version})) {
            const bool isThatRelease = name == (isRecorded ? known.recorded : known.read);
            return KernelEvidence{isRecorded ? KernelStanding::Recorded : KernelStanding::Read,
                                  isThatRelease ? fmt::format("This is {}.", source)
                                                : fmt::format("{} behaves as {}.", name, source)};
        } else if (changelogsExplain(catalog, release, known.version)) {
            evidence = {
                KernelStanding::Read,
                fmt::format("{} differs from {}, by backports that the changelogs list.", name, source)};
        } else {
            evidence = {KernelStanding::Assumed,
                        fmt::format("{} differs from {}, by backports whose point releases are assumed.",
                                    name, source)};
        }
    }
    return evidence;
}

std::string assumptionFor(const KernelCatalog& catalog, KernelVersion version,
                          const KernelBehaviour& behaviour) {
    const std::string name = version.text();
    if (version.at(0) > catalog.kernels.back().version) {
        return fmt::format("{} is newer than any known kernel, so it is taken as {}.", name,
                           catalog.kernels.back().name);
    }
    const KnownKernel* before = nullptr;
    for (const KnownKernel& after : catalog.kernels) {
        if (after.recorded.empty()) {
            continue;
        }
        if (after.version < version) {
            before = &after;
            continue;
        }
        if (before == nullptr) {
            return fmt::format("{} is older than any known kernel, so it is taken as {}.0.", name,
                               after.version.series());
        }
        const bool alike = behaviour == behaviourOf(catalog, {before->version}) &&
                           behaviour == behaviourOf(catalog, {after.version});
        return fmt::format("{} lies between the recordings of {} and {}{}.", name, before->name, after.name,
                           alike
                               ? ", and is assumed to behave as both do"
                               : ". The releases in which the changes between them came are partly assumed");
    }
    return name + " is newer than any recorded kernel, so its behaviour is assumed.";
}

/// Fills in all but the name.
KernelProfile profileOf(const KernelCatalog& catalog, const KernelRelease& release) {
    const KernelVersion version = release.version;
    KernelProfile profile;
    KernelBehaviour& behaviour = profile;
    behaviour = behaviourOf(catalog, release);
    profile.traits = traitsOf(catalog, release);
    const bool likeLatest = behaviour == behaviourOf(catalog, {version.at(KernelVersion::latest)});
    profile.shortName = likeLatest ? version.series() : version.text();

    const auto evidence = evidenceInSeries(catalog, release, behaviour);
    profile.standing = evidence ? evidence->standing : KernelStanding::Assumed;
    profile.evidence = evidence ? evidence->sentence : assumptionFor(catalog, version, behaviour);
    if (profile.standing == KernelStanding::Assumed) {
        profile.notes.push_back(profile.evidence);
    }
    const bool isKnownSeries =
        version >= catalog.kernels.front().version && version.at(0) <= catalog.kernels.back().version;
    if (version.step == KernelVersion::latest && isKnownSeries) {
        profile.reading = fmt::format("{}{} is taken as the latest stable kernel of its series.",
                                      release.hidesItsPoint ? "A distribution's " : "",
                                      version.series() + (release.hidesItsPoint ? ".0" : ""));
        if (release.hidesItsPoint ||
            behaviour != behaviourOf(catalog, {version.at(KernelVersion::firstPoint)})) {
            profile.notes.insert(profile.notes.begin(), profile.reading);
        }
    }
    return profile;
}

KernelProfile vendorProfileOf(const KernelCatalog& catalog, const VendorKernel& vendor) {
    KernelProfile profile = profileOf(catalog, {vendor.behavesAs});
    profile.standing = KernelStanding::Assumed;
    profile.evidence = fmt::format("{}'s {} holds much of later kernels, and is assumed to behave as {}.",
                                   vendor.vendor, vendor.series.series(), vendor.behavesAs.text());
    profile.reading.clear();
    profile.notes = {profile.evidence};
    return profile;
}

} // namespace

std::string_view nameOf(KernelStanding standing) {
    constexpr std::array names{"recorded", "read from source", "assumed"};
    return names.at(static_cast<std::size_t>(standing));
}

std::optional<KernelProfile> tryResolveKernel(std::string_view release) {
    const KernelCatalog& catalog = kernelCatalog();
    std::string_view given = trimmed(release);
    given.remove_prefix(given.starts_with('v') || given.starts_with('V') ? 1 : 0);
    std::string text = lowered(given);
    if (const KnownKernel* known = kernelWithCommit(catalog, text)) {
        text = known->name;
    }
    const auto parsed = parseRelease(text);
    if (!parsed) {
        return std::nullopt;
    }
    const auto vendor = std::ranges::find_if(catalog.vendors, [&](const VendorKernel& candidate) {
        return parsed->version.isInSeriesOf(candidate.series) &&
               text.find(candidate.mark) != std::string::npos;
    });
    const KnownKernel* built = kernelWithCommit(catalog, parsed->commit);
    KernelProfile profile =
        vendor != catalog.vendors.end()
            ? vendorProfileOf(catalog, *vendor)
            : profileOf(catalog, built != nullptr ? KernelRelease{built->version} : *parsed);
    const bool isListed =
        std::ranges::find(catalog.kernels, text, &KnownKernel::name) != catalog.kernels.end();
    profile.name = isListed ? text : std::string(given);
    return profile;
}

KernelProfile resolveKernel(std::string_view release) {
    if (auto profile = tryResolveKernel(release)) {
        return std::move(*profile);
    }
    throw InputError(fmt::format("unknown kernel {}; give a release as uname -r prints it, such as 6.12 or "
                                 "6.8.0-45-generic (see 'list --kernels')",
                                 inQuotes(release)));
}

std::vector<std::string> kernelDifferences(const KernelProfile& from, const KernelProfile& to) {
    std::vector<std::string> texts;
    for (const KernelTrait& trait : to.traits) {
        if (std::ranges::find(from.traits, trait.text, &KernelTrait::text) == from.traits.end()) {
            texts.emplace_back(trait.text);
        }
    }
    return texts;
}

std::optional<KernelProfile> knownKernelBefore(const KernelProfile& kernel) {
    const std::vector<KnownKernel>& kernels = kernelCatalog().kernels;
    const auto place = std::ranges::lower_bound(kernels, parseRelease(kernel.shortName).value().version, {},
                                                &KnownKernel::version);
    return place == kernels.begin() ? std::nullopt : std::optional(resolveKernel(std::prev(place)->name));
}

} // namespace bouncescope
