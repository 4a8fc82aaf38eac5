#include "core/output/lesson/expression.h"

#include "core/base/error.h"
#include "core/base/parse.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace bouncescope {
namespace {

using ExpressionUnit = LessonValue::Unit;

constexpr std::size_t longestExpression = 500;
// Below this a value, and a hundred times it, still rounds to a 64-bit integer.
constexpr double largestMagnitude = 9e16;

constexpr std::string_view numberCharacters = "0123456789.";
constexpr std::string_view unitCharacters = "abcdefghijklmnopqrstuvwxyzBKMGTµ";
constexpr std::string_view nameCharacters = "abcdefghijklmnopqrstuvwxyz_0123456789.";

bool isUnitless(const LessonValue& value) {
    return value.unit == ExpressionUnit::Number || value.unit == ExpressionUnit::Ratio ||
           value.unit == ExpressionUnit::Percent;
}

/// Zero goes with any unit.
bool haveLikeUnits(const LessonValue& a, const LessonValue& b) {
    const auto isZero = [](const LessonValue& value) { return isUnitless(value) && value.number == 0; };
    if (a.unit == ExpressionUnit::Text || b.unit == ExpressionUnit::Text) {
        return a.unit == b.unit;
    }
    return a.unit == b.unit || (isUnitless(a) && isUnitless(b)) || isZero(a) || isZero(b);
}

LessonValue bounded(const LessonValue& value) {
    if (!(std::abs(value.number) < largestMagnitude)) {
        throw InputError("the value is too large");
    }
    return value;
}

LessonValue combined(const LessonValue& a, char operation, const LessonValue& b) {
    if (a.unit != ExpressionUnit::Text && b.unit != ExpressionUnit::Text) {
        const ExpressionUnit unit = isUnitless(a) ? b.unit : a.unit;
        if ((operation == '+' || operation == '-') && haveLikeUnits(a, b)) {
            return bounded({unit, operation == '+' ? a.number + b.number : a.number - b.number});
        }
        if (operation == '*' && (isUnitless(a) || isUnitless(b))) {
            return bounded({unit, a.number * b.number});
        }
        if (operation == '/' && b.number == 0) {
            throw InputError("it divides by zero");
        }
        if (operation == '/' && (isUnitless(b) || a.unit == b.unit)) {
            return bounded({isUnitless(b) ? a.unit : ExpressionUnit::Number, a.number / b.number});
        }
    }
    throw InputError(fmt::format("the units of {} {} {} do not fit", a.text(), operation, b.text()));
}

class ExpressionReader {
public:
    ExpressionReader(std::string_view text, const ValueLookup& lookup) : rest_(text), lookup_(lookup) {
        if (text.size() > longestExpression) {
            throw InputError(fmt::format("an expression may have at most {} bytes", longestExpression));
        }
    }

    bool take(std::string_view token) {
        rest_ = trimmed(rest_);
        const bool found = rest_.starts_with(token);
        rest_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    [[noreturn]] void expected(std::string_view what) const {
        throw InputError(fmt::format("expected {} at {}", what, rest_.empty() ? "the end" : inQuotes(rest_)));
    }

    void finish() const {
        if (!trimmed(rest_).empty()) {
            expected("nothing more");
        }
    }

    LessonValue sum() {
        LessonValue value = product();
        while (const char operation = take("+") ? '+' : take("-") ? '-' : '\0') {
            value = combined(value, operation, product());
        }
        return value;
    }

private:
    std::string_view takeAll(std::string_view characters) {
        rest_ = trimmed(rest_);
        const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(characters));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    LessonValue product() {
        LessonValue value = operand();
        while (const char operation = take("*") ? '*' : take("/") ? '/' : '\0') {
            value = combined(value, operation, operand());
        }
        return value;
    }

    LessonValue bracketed() {
        LessonValue value = sum();
        if (!take(")")) {
            expected("\")\"");
        }
        return value;
    }

    LessonValue operand() {
        if (take("(")) {
            return bracketed();
        }
        if (take("'")) {
            const std::string words(rest_.substr(0, rest_.find('\'')));
            rest_.remove_prefix(words.size());
            if (!take("'")) {
                expected("a closing quote");
            }
            return {ExpressionUnit::Text, 0, words};
        }
        if (const std::string_view digits = takeAll(numberCharacters); !digits.empty()) {
            return literal(digits);
        }
        const std::string_view name = takeAll(nameCharacters);
        if (name.empty()) {
            expected("a number or RUN.FIGURE");
        }
        return take("(") ? called(name, bracketed()) : lookup_(name);
    }

    LessonValue literal(std::string_view digits) {
        const std::string_view unit = trimmed(rest_).starts_with("and") ? "" : takeAll(unitCharacters);
        const std::string written = fmt::format("{} {}", digits, unit);
        if (unit.ends_with('s')) {
            return bounded({ExpressionUnit::Time, static_cast<double>(parseTime(written).count())});
        }
        if (!unit.empty()) {
            return bounded({ExpressionUnit::Size, static_cast<double>(parseBytes(written).count())});
        }
        double number = 0;
        if (const auto read = std::from_chars(digits.begin(), digits.end(), number);
            read.ptr != digits.end() || read.ec != std::errc{}) {
            throw InputError(inQuotes(digits) + " is not a number");
        }
        return bounded({ExpressionUnit::Number, number});
    }

    static LessonValue called(std::string_view function, const LessonValue& value) {
        if (function != "times" && function != "percent") {
            throw InputError(fmt::format("unknown function {}; choose times, percent", inQuotes(function)));
        }
        if (!isUnitless(value)) {
            throw InputError(
                fmt::format("{} takes a quotient of like things, not {}", function, value.text()));
        }
        return {function == "times" ? ExpressionUnit::Ratio : ExpressionUnit::Percent, value.number};
    }

    std::string_view rest_;
    const ValueLookup& lookup_;
};

std::string_view takeComparison(ExpressionReader& reader) {
    for (const std::string_view sign : {"==", "!=", "<=", ">=", "<", ">"}) {
        if (reader.take(sign)) {
            return sign;
        }
    }
    reader.expected("one of == != < <= > >=");
}

bool compared(const LessonValue& a, std::string_view sign, const LessonValue& b) {
    const bool isEquality = sign == "==" || sign == "!=";
    if (!haveLikeUnits(a, b) || (a.unit == ExpressionUnit::Text && !isEquality)) {
        throw InputError(fmt::format("the units of {} {} {} do not fit", a.text(), sign, b.text()));
    }
    const bool equal = a.number == b.number && a.words == b.words;
    if (isEquality) {
        return equal == (sign == "==");
    }
    return equal ? sign.ends_with('=') : (a.number < b.number) == sign.starts_with('<');
}

} // namespace

LessonValue evaluateExpression(std::string_view expression, const ValueLookup& lookup) {
    ExpressionReader reader(expression, lookup);
    LessonValue value = reader.sum();
    reader.finish();
    return value;
}

ClaimOutcome evaluateClaim(std::string_view claim, const ValueLookup& lookup) {
    ExpressionReader reader(claim, lookup);
    ClaimOutcome outcome;
    do {
        const LessonValue left = reader.sum();
        const std::string_view sign = takeComparison(reader);
        const LessonValue right = reader.sum();
        outcome.holds = compared(left, sign, right) && outcome.holds;
        outcome.found +=
            fmt::format("{}{} {} {}", outcome.found.empty() ? "" : " and ", left.text(), sign, right.text());
    } while (reader.take("and"));
    reader.finish();
    return outcome;
}

} // namespace bouncescope
