#include "ui/panels/requests/request_query.h"

#include "core/base/error.h"
#include "core/base/parse.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <utility>

namespace bouncescope {
namespace {

template <typename Enum>
std::uint64_t bitOf(Enum value) {
    return std::uint64_t{1} << static_cast<unsigned>(value);
}

template <typename Enum>
bool allows(std::uint64_t bits, Enum value) {
    return bits == 0 || (bits & bitOf(value)) != 0;
}

std::array<std::uint64_t, messageKindCount> alphabeticalRanks() {
    std::array<std::uint64_t, messageKindCount> ranks{};
    for (std::size_t a = 0; a < messageKindCount; ++a) {
        for (std::size_t b = 0; b < messageKindCount; ++b) {
            ranks.at(a) +=
                nameOf(static_cast<MessageKind>(b)) < nameOf(static_cast<MessageKind>(a)) ? 1U : 0U;
        }
    }
    return ranks;
}

std::uint64_t sortKeyOf(const RequestRecord& record, RequestColumn column) {
    static const auto ranks = alphabeticalRanks();
    switch (column) {
    case RequestColumn::Message:
        return ranks.at(static_cast<std::size_t>(record.kind));
    case RequestColumn::Copied:
        return record.copied().count();
    case RequestColumn::Latency:
        return static_cast<std::uint64_t>(record.latency.count());
    case RequestColumn::Number:
        break;
    }
    return record.id;
}

} // namespace

RequestFilter::RequestFilter(std::string_view text) {
    const std::string words = lowered(text);
    std::string bound;
    for (const std::string_view word : split(words, ' ')) {
        // "> 2 ms" is one bound, which ends with its unit.
        if (!bound.empty() || word.starts_with('>') || word.starts_with('<')) {
            bound += word;
            if (bound.ends_with('s')) {
                addWord(std::exchange(bound, {}));
            }
        } else if (!word.empty()) {
            addWord(word);
        }
    }
    if (!bound.empty()) {
        addWord(bound);
    }
}

void RequestFilter::addWord(std::string_view word) {
    if (word.starts_with('>')) {
        slowerThan_ = parseTime(word.substr(1));
    } else if (word.starts_with('<')) {
        fasterThan_ = parseTime(word.substr(1));
    } else if (const auto id = tryCount(word.substr(word.starts_with('#') ? 1 : 0))) {
        id_ = id;
    } else if (!addNames(word)) {
        throw InputError(inQuotes(word) +
                         " matches nothing. Try a message such as Twalk, or bounced, direct, "
                         "failed, retried, a number, or >2ms.");
    }
}

bool RequestFilter::addNames(std::string_view word) {
    std::uint64_t kinds = 0;
    for (std::size_t index = 0; index < messageKindCount; ++index) {
        const auto kind = static_cast<MessageKind>(index);
        kinds |= lowered(nameOf(kind)).find(word) != std::string::npos ? bitOf(kind) : 0;
    }
    kinds_ |= kinds;
    if (kinds != 0) {
        return true;
    }
    constexpr std::array<std::string_view, allRequestClasses.size()> classNames{"bounced", "direct",
                                                                                "failed"};
    for (const RequestClass which : allRequestClasses) {
        if (classNames.at(static_cast<std::size_t>(which)).starts_with(word)) {
            classes_ |= bitOf(which);
            return true;
        }
    }
    for (auto cause = FailureCause::Exhausted; cause <= FailureCause::PrivateMemory;
         cause = static_cast<FailureCause>(static_cast<int>(cause) + 1)) {
        if (nameOf(cause).find(word) != std::string_view::npos) {
            causes_ |= bitOf(cause);
            return true;
        }
    }
    const bool meansRetried = std::string_view("retried").starts_with(word);
    retried_ = retried_ || meansRetried;
    return meansRetried;
}

bool RequestFilter::matches(const RequestRecord& record) const {
    return allows(kinds_, record.kind) && allows(classes_, classOf(record)) &&
           allows(causes_, record.failure) &&
           (!retried_ || (record.failure != FailureCause::None && !record.failed())) &&
           (!id_ || record.id == *id_) && record.latency > slowerThan_ && record.latency < fasterThan_;
}

std::vector<Position> findRequests(const RequestLog& log, PositionRange range, const RequestQuery& query) {
    std::vector<std::pair<std::uint64_t, Position>> keyed;
    for (Position position = range.first; position < range.last; ++position) {
        if (const RequestRecord& record = log.at(position); query.filter.matches(record)) {
            const std::uint64_t key = query.sortBy ? sortKeyOf(record, *query.sortBy) : 0;
            keyed.emplace_back(query.descending ? ~key : key, position);
        }
    }
    if (query.sortBy) {
        std::ranges::sort(keyed);
    }
    std::vector<Position> positions(keyed.size());
    std::ranges::transform(keyed, positions.begin(), [](const auto& entry) { return entry.second; });
    return positions;
}

} // namespace bouncescope
