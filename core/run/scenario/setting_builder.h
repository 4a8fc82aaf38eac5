#pragma once

#include "core/run/scenario/setting_value.h"

#include <type_traits>

namespace bouncescope {

/// Spells out one row of the settings table.
class SettingBuilder {
public:
    SettingBuilder(std::string key, std::string label, std::string help)
        : row_{std::move(key), std::move(label), std::move(help)} {}

    SettingBuilder& takes(SettingType type, std::uint64_t minimum = 0, std::uint64_t maximum = 1) {
        row_.type = type;
        row_.minimum = minimum;
        row_.maximum = maximum;
        return *this;
    }
    SettingBuilder& size(Bytes minimum, Bytes maximum) {
        return takes(SettingType::Size, minimum.count(), maximum.count());
    }
    SettingBuilder& time(Nanoseconds minimum, Nanoseconds maximum) {
        return takes(SettingType::Time, static_cast<std::uint64_t>(minimum.count()),
                     static_cast<std::uint64_t>(maximum.count()));
    }
    SettingBuilder& oneOf(std::vector<std::string> choices) {
        row_.choices = std::move(choices);
        return takes(SettingType::Choice);
    }
    SettingBuilder& applies(Applies when) {
        row_.applies = when;
        return *this;
    }
    SettingBuilder& rare() {
        row_.isRare = true;
        return *this;
    }
    SettingBuilder& orAuto(bool allowed = true) {
        row_.allowsAuto = allowed;
        return *this;
    }
    SettingBuilder& rewritesAnother() {
        row_.rewritesAnother = true;
        return *this;
    }
    SettingBuilder& readBy(std::vector<std::string> kinds) {
        row_.kinds = std::move(kinds);
        return *this;
    }

    /// Ends a row whose value is a field, reached through a chain of members from the scenario.
    template <auto... Members>
    Setting field() {
        return bind([](auto& scenario, std::size_t) -> auto& { return (scenario.*....*Members); });
    }

    template <auto Member>
    Setting workloadField() {
        return bind([](auto& scenario, std::size_t workload) -> auto& {
            return scenario.workloads.at(workload).*Member;
        });
    }

    /// Ends a row with functions of its own, which are handed the row.
    template <typename Read, typename Write>
    Setting custom(const Read& read, const Write& write) {
        Setting row = row_;
        row.read = [plain = row_, read](const Scenario& scenario, std::size_t workload) {
            return std::string(read(plain, scenario, workload));
        };
        row.write = [plain = row_, write](Scenario& scenario, std::size_t workload, std::string_view text) {
            write(plain, scenario, workload, text);
        };
        return row;
    }

private:
    template <typename Access>
    Setting bind(Access access) {
        return custom([access](const Setting& row, const Scenario& scenario,
                               std::size_t workload) { return spell(row, access(scenario, workload)); },
                      [access](const Setting& row, Scenario& scenario, std::size_t workload,
                               std::string_view text) { store(row, text, access(scenario, workload)); });
    }

    template <typename Value>
    static std::string spell(const Setting& row, const Value& value) {
        if constexpr (std::is_same_v<Value, std::string>) {
            return value;
        } else if constexpr (std::is_enum_v<Value>) {
            return row.choices.at(static_cast<std::size_t>(value));
        } else if constexpr (requires { value.has_value(); }) {
            return value ? spell(row, *value) : spellNumber(row, std::nullopt);
        } else if constexpr (requires { value.count(); }) {
            return spellNumber(row, static_cast<std::uint64_t>(value.count()));
        } else {
            return spellNumber(row, static_cast<std::uint64_t>(value));
        }
    }

    template <typename Value>
    static void store(const Setting& row, std::string_view text, Value& value) {
        if constexpr (std::is_same_v<Value, std::string>) {
            value = parseText(row, text);
        } else if constexpr (std::is_enum_v<Value>) {
            value = static_cast<Value>(parseChoice(row, text));
        } else if constexpr (requires { value.has_value(); }) {
            const auto number = parseNumber(row, text);
            value = number ? Value{static_cast<typename Value::value_type>(*number)} : Value{};
        } else {
            value = static_cast<Value>(parseNumber(row, text).value());
        }
    }

    Setting row_;
};

} // namespace bouncescope
