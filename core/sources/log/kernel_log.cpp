#include "core/sources/log/kernel_log.h"

#include "core/base/parse.h"
#include "core/base/text.h"
#include "core/sources/log/log_line.h"
#include "core/sources/log/message_forms.h"
#include "core/sources/log/text_pattern.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace bouncescope {
namespace {

/// A message may be wrapped over this many lines.
constexpr std::size_t mostWrappedLines = 32;
constexpr std::uint64_t mostRepeats = 1'000'000'000;

/// Gathers a line that has a stamp and those after it that have none, since a message may run on over them.
class LogScanner {
public:
    explicit LogScanner(const std::function<void(const KernelMessage&)>& take) : take_(take) {}

    void addLine(std::string_view raw, std::size_t number) {
        const std::string line = cleanedLine(raw.starts_with('{') ? fromJournalJson(raw) : raw);
        if (line.empty()) {
            return;
        }
        const LineStamp stamp = stampOf(line);
        ++census_.lines;
        census_.stampedLines += stamp.present ? 1 : 0;
        if (line.starts_with("-- Boot ") || line.starts_with("-- Reboot --")) {
            return startBoot();
        }
        if (stamp.present) {
            flush(false);
            stamp_ = stamp;
            followUptime();
        }
        append(line, number);
        if (starts_.size() == 4 * mostWrappedLines) {
            scanAndKeepTail();
        }
    }

    void flush(bool endsFile) {
        if (!starts_.empty()) {
            scan(text_.size(), endsFile);
        }
        text_.clear();
        starts_.clear();
        scanned_ = 0;
        stamp_ = {};
    }

    [[nodiscard]] const LogCensus& census() const { return census_; }

private:
    struct LineStart {
        std::size_t offset;
        std::size_t number;
    };

    /// `journalctl -o json` has a record a line.
    std::string_view fromJournalJson(std::string_view raw) {
        if (raw.find("\"MESSAGE\"") == std::string_view::npos || std::ranges::count(raw, '[') > 100 ||
            std::ranges::count(raw, '{') > 100) {
            return raw;
        }
        const auto record = nlohmann::json::parse(raw, nullptr, false);
        const auto field = [&record](const char* name) {
            return record.contains(name) && record[name].is_string() ? record[name].get<std::string>() : "";
        };
        if (field("_BOOT_ID") != bootId_) {
            bootId_ = field("_BOOT_ID");
            startBoot();
        }
        const std::uint64_t microseconds = tryCount(field("__MONOTONIC_TIMESTAMP")).value_or(0);
        unpacked_ = '[' + std::to_string(static_cast<double>(microseconds) / 1e6) + "] " + field("MESSAGE");
        return record.is_discarded() ? raw : unpacked_;
    }

    void startBoot() {
        flush(false);
        latestUptime_.reset();
        repeatable_.reset();
        take_({});
    }

    void followUptime() {
        // Lines from different CPUs come a little out of order.
        constexpr std::chrono::seconds disorder{10};
        if (stamp_.uptime && !stamp_.fromProgram) {
            if (latestUptime_ > *stamp_.uptime + disorder) {
                take_({});
            }
            latestUptime_ = stamp_.uptime;
        }
    }

    void append(const std::string& line, std::size_t number) {
        // Quoted-printable mail ends a line that it breaks with "=".
        constexpr std::size_t softBreakColumn = 66;
        if (!starts_.empty()) {
            const bool soft = text_.ends_with('=') && lastLength_ >= softBreakColumn &&
                              !text_.ends_with("swiotlb=") && !text_.ends_with("size=");
            soft ? text_.pop_back() : text_.push_back('\n');
        }
        starts_.push_back({text_.size(), number});
        text_ += line;
        lastLength_ = line.size();
    }

    /// A log without stamps is one long group. What stays may hold a device's name or a message's end.
    void scanAndKeepTail() {
        scan(starts_[starts_.size() - mostWrappedLines].offset, false);
        starts_.erase(starts_.begin(), starts_.end() - mostWrappedLines - 2);
        const std::size_t dropped = starts_.front().offset;
        text_.erase(0, dropped);
        scanned_ -= dropped;
        for (LineStart& start : starts_) {
            start.offset -= dropped;
        }
        stamp_ = {};
    }

    void scan(std::size_t end, bool endsFile) {
        std::uint64_t times = 1;
        std::optional<KernelMessage> previous = std::exchange(repeatable_, std::nullopt);
        for (scanned_ = std::max(scanned_, stamp_.length); scanned_ < end; ++scanned_) {
            if (!isLetterOrDigit(text_[scanned_]) || (scanned_ > 0 && isLetterOrDigit(text_[scanned_ - 1]))) {
                continue;
            }
            if (auto found = findMessageAt({text_, scanned_, stamp_.length, stamp_.fromProgram, endsFile})) {
                found->message.times = std::exchange(times, 1);
                deliver(*found);
                previous = repeatable_;
                scanned_ = found->end - 1;
            } else if (const auto repeat = matchPattern(text_, scanned_, "message repeated # time")) {
                // rsyslog quotes the message again; other daemons mean the line before.
                const std::uint64_t count = std::clamp<std::uint64_t>(repeat->numbers[0], 1, mostRepeats);
                if (matchPattern(text_, repeat->end, "s: [")) {
                    times = count;
                } else if (previous) {
                    previous->times = count;
                    take_(*previous);
                    repeatable_ = previous;
                }
            }
        }
    }

    void deliver(FoundMessage& found) {
        // Enough of a line that holds a whole log.
        constexpr std::size_t context = 200;
        const auto after = std::ranges::upper_bound(starts_, found.begin, {}, &LineStart::offset);
        // A stamp, or a stamp and "DMA:", may have been left alone on the line before.
        const bool leadsOn = stamp_.present && after - starts_.begin() == 2 &&
                             found.begin <= stamp_.length + std::string_view("\nPCI-DMA: ").size();
        const LineStart& first = leadsOn ? starts_.front() : *(after - 1);
        const std::size_t begin = std::max(first.offset, found.begin - std::min(found.begin, context));
        const std::string_view tail = std::string_view(text_).substr(found.end, context);
        const std::size_t end = found.end + std::min(tail.find('\n'), tail.size());
        KernelMessage& message = found.message;
        message.line = quoteLine(first.number, text_.substr(begin, end - begin));
        message.text = quoteLine(0, std::move(message.text)).text;
        message.uptime = stamp_.uptime;
        message.wallClock = stamp_.wallClock;
        ++census_.messages;
        take_(message);
        repeatable_ = message.isFailure() ? std::optional(std::move(message)) : std::nullopt;
    }

    const std::function<void(const KernelMessage&)>& take_;
    LogCensus census_;
    std::string text_;
    std::vector<LineStart> starts_;
    std::size_t scanned_ = 0;
    std::size_t lastLength_ = 0;
    LineStamp stamp_;
    std::optional<Nanoseconds> latestUptime_;
    std::optional<KernelMessage> repeatable_;
    std::string bootId_;
    std::string unpacked_;
};

} // namespace

QuotedLine quoteLine(std::size_t number, std::string text) {
    constexpr std::size_t longest = 4096;
    text.resize(std::min(text.size(), longest));
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
    if (!isUtf8(text)) {
        std::ranges::replace_if(text, [](unsigned char byte) { return byte > 0x7f; }, '?');
    }
    return {number, std::move(text)};
}

LogCensus readKernelLog(InputFile& file, const std::function<void(const KernelMessage&)>& take,
                        const Progress& progress) {
    LogScanner scanner(take);
    while (const auto line = file.nextLine()) {
        file.reportLines(progress);
        scanner.addLine(*line, file.lineNumber());
    }
    scanner.flush(!file.lineEnded());
    return scanner.census();
}

} // namespace bouncescope
