#include "core/sources/log/log_line.h"

#include "core/base/text.h"
#include "core/sources/log/text_pattern.h"

#include <algorithm>
#include <array>

namespace bouncescope {
namespace {

/// The length of a terminal's escape sequence at the start of `text`, also as `cat -v` and syslog spell it.
std::size_t escapeLength(std::string_view text) {
    for (const std::string_view start : {"\033[", "^[[", "#033[", "\\033[", "\\x1b["}) {
        if (text.starts_with(start)) {
            return std::min(text.find_first_not_of("0123456789;:?=", start.size()), text.size() - 1) + 1;
        }
    }
    return text.starts_with("\033(B") ? 3 : 0;
}

/// "41.250000" and nothing else.
std::optional<Nanoseconds> decimalSeconds(std::string_view text) {
    constexpr std::size_t mostDigits = 9;
    const std::size_t point = text.find_first_not_of("0123456789");
    if (point == 0 || point > mostDigits || (text[point] != '.' && text[point] != ',') ||
        text.find_first_not_of("0123456789", point + 1) != std::string_view::npos) {
        return std::nullopt;
    }
    std::string digits = std::string(text.substr(0, point)).append(text.substr(point + 1, mostDigits));
    digits.resize(point + mostDigits, '0');
    return Nanoseconds{std::stoll(digits)};
}

/// Where "09:14:00" starts, if it is near the line's start. A PCI address does not count.
std::size_t clockPlace(std::string_view line) {
    constexpr std::size_t furthest = 48;
    for (std::size_t colon = line.find(':', 2); colon < furthest; colon = line.find(':', colon + 1)) {
        const std::size_t start = colon - 2;
        const std::string_view clock = line.substr(start, 8);
        if ((start == 0 || std::string_view(" T[\t").find(line[start - 1]) != std::string_view::npos) &&
            clock.size() == 8 && clock[5] == ':' && std::ranges::count_if(clock, isDigit) == 6) {
            return start;
        }
    }
    return std::string_view::npos;
}

std::optional<std::chrono::seconds> wallClockAt(std::string_view line, std::size_t clock) {
    using namespace std::chrono;
    constexpr std::array<std::string_view, 12> monthNames{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                          "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    constexpr std::size_t isoLength = 11;
    constexpr std::uint64_t leapYear = 2000;
    auto date = matchPattern(line, clock - std::min(clock, isoLength), "#-#-#");
    for (std::size_t index = 0; !date && index < monthNames.size(); ++index) {
        const std::size_t name = line.substr(0, clock).find(monthNames[index]);
        date = name != std::string_view::npos ? matchPattern(line, name + 3, "#") : std::nullopt;
        if (date) {
            date->numbers = {leapYear, index + 1, date->numbers[0]};
        }
    }
    const auto time = matchPattern(line.substr(clock, 8), 0, "#:#:#");
    if (!date || !time || std::ranges::max(date->numbers) > 9999) {
        return std::nullopt;
    }
    const year_month_day today{year(static_cast<int>(date->numbers[0])),
                               month(static_cast<unsigned>(date->numbers[1])),
                               day(static_cast<unsigned>(date->numbers[2]))};
    if (!today.ok()) {
        return std::nullopt;
    }
    return sys_days(today).time_since_epoch() + hours(time->numbers[0]) + minutes(time->numbers[1]) +
           seconds(time->numbers[2]);
}

/// Takes the parts of a stamp one by one, as they come in any combination.
class StampScanner {
public:
    explicit StampScanner(std::string_view line) : line_(line) {}

    LineStamp scan() {
        takeGrepPrefix();
        takeRecordHeader();
        takePriority();
        takeBrackets();
        takeDateAndSender();
        takePriority();
        takeBrackets();
        return stamp_;
    }

private:
    [[nodiscard]] std::string_view rest() const { return line_.substr(stamp_.length); }

    void take(std::size_t length) {
        stamp_.present = true;
        stamp_.length = std::min(line_.find_first_not_of(" \t", stamp_.length + length), line_.size());
    }

    /// "dmesg.0:812:[", from grep over several files.
    void takeGrepPrefix() {
        const std::string_view word = line_.substr(0, line_.find(' '));
        if (const std::size_t end = word.find(":["); end != std::string_view::npos && word[0] != '[') {
            take(end + 1);
        }
    }

    /// /dev/kmsg: "4,812,41250000,-;"
    void takeRecordHeader() {
        constexpr std::uint64_t mostMicroseconds = std::uint64_t{1} << 50U;
        const std::size_t end = line_.substr(0, line_.find(' ')).find(';');
        if (end != std::string_view::npos) {
            if (const auto header = matchPattern(line_, 0, "#,#,#")) {
                stamp_.uptime = std::chrono::microseconds(std::min(header->numbers[2], mostMicroseconds));
                take(end + 1 - std::min(end, stamp_.length));
            }
        }
    }

    /// "<4>", or "kern  :warn  :"
    void takePriority() {
        if (const auto raw = matchPattern(rest(), 0, "<#>")) {
            take(raw->end);
        } else if (const auto decoded = matchPattern(rest(), 0, "kern:")) {
            take(rest().find(':', decoded->end) + 1);
        }
    }

    /// An uptime, a date, a difference or a caller's id; never "[mem ...]" or "[drm]".
    void takeBrackets() {
        constexpr std::size_t longest = 48;
        while (rest().starts_with('[') && rest().substr(0, longest).find(']') != std::string_view::npos) {
            const std::size_t end = rest().find(']');
            const std::string_view inside = trimmed(rest().substr(1, end - 1));
            if (const auto uptime = decimalSeconds(inside.substr(0, inside.find_first_of(" <")))) {
                stamp_.uptime = uptime;
            } else if (const std::size_t clock = clockPlace(inside); clock != std::string_view::npos) {
                stamp_.wallClock = wallClockAt(inside, clock);
            } else if (!isOtherStamp(inside)) {
                return;
            }
            take(end + 1);
        }
    }

    static bool isOtherStamp(std::string_view inside) {
        const bool shortDate =
            inside.size() > 5 && inside[inside.size() - 3] == ':' && isDigit(inside.back());
        return shortDate ||
               std::ranges::any_of(std::array{"+#.#", "<#.#>", "t#", "c#"}, [&](const char* form) {
                   const auto match = matchPattern(inside, 0, form);
                   return match && match->end == inside.size();
               });
    }

    /// "Mar  3 09:14:00 box kernel:" and its ISO, Unix and monotonic forms; a bare ISO time from dmesg.
    void takeDateAndSender() {
        constexpr std::size_t furthestSender = 96;
        const std::size_t clock = clockPlace(rest());
        if (clock != std::string_view::npos) {
            stamp_.wallClock = wallClockAt(rest(), clock);
            take(std::min(rest().find_first_of(" \t", clock), rest().size()));
        }
        const std::string_view head = rest().substr(0, furthestSender);
        const std::size_t colon = head.find(": ");
        const std::string_view sender =
            head.substr(0, head.ends_with(':') ? std::min(colon, head.size() - 1) : colon);
        if (sender.size() == head.size()) {
            return;
        }
        if (sender == "kernel" || sender.ends_with(" kernel") || sender.ends_with("kernel[0]")) {
            take(sender.size() + 1);
        } else if (stamp_.present && sender.ends_with(']') && sender.find(' ') < sender.find('[')) {
            stamp_.fromProgram = true;
        }
    }

    std::string_view line_;
    LineStamp stamp_;
};

} // namespace

std::string cleanedLine(std::string_view raw) {
    std::string line;
    line.reserve(raw.size());
    for (std::size_t at = 0; at < raw.size(); ++at) {
        const char letter = raw[at];
        const bool mayEscape = letter == '\033' || letter == '^' || letter == '#' || letter == '\\';
        if (const std::size_t escape = mayEscape ? escapeLength(raw.substr(at)) : 0; escape > 0) {
            at += escape - 1;
        } else if (letter == '\xc2' && raw.substr(at).starts_with("\xc2\xa0")) {
            // Browsers and mail programs copy blanks as no-break spaces.
            line += ' ';
            ++at;
        } else if (letter == '=' && raw.substr(at).starts_with("=3D")) {
            line += '=';
            at += 2;
        } else if (letter == '\t' || (static_cast<unsigned char>(letter) >= ' ' && letter != '\x7f')) {
            line += letter;
        }
    }
    for (const std::string_view ending : {"=20", "=0D", "#015", "^M"}) {
        if (line.ends_with(ending)) {
            line.resize(line.size() - ending.size());
        }
    }
    line.erase(line.find_last_not_of(" \t") + 1);
    return line.erase(0, line.find_first_not_of(">| \t"));
}

LineStamp stampOf(std::string_view line) {
    return StampScanner(line).scan();
}

} // namespace bouncescope
