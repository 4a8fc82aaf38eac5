#pragma once

#include <chrono>
#include <compare>
#include <cstdint>

namespace bouncescope {

using Nanoseconds = std::chrono::nanoseconds;
using SlotIndex = std::uint32_t;
using SlotCount = std::uint32_t;
using CpuId = std::uint16_t;

inline constexpr Nanoseconds never = Nanoseconds::max();

class Bytes {
public:
    constexpr Bytes() = default;
    constexpr explicit Bytes(std::uint64_t count) : count_(count) {}

    [[nodiscard]] constexpr std::uint64_t count() const { return count_; }

    constexpr Bytes& operator+=(Bytes other) { return *this = *this + other; }
    constexpr Bytes& operator-=(Bytes other) { return *this = *this - other; }
    friend constexpr Bytes operator+(Bytes a, Bytes b) { return Bytes{a.count_ + b.count_}; }
    friend constexpr Bytes operator-(Bytes a, Bytes b) { return Bytes{a.count_ - b.count_}; }
    friend constexpr Bytes operator*(Bytes a, std::uint64_t n) { return Bytes{a.count_ * n}; }
    friend constexpr std::uint64_t operator/(Bytes a, Bytes b) { return a.count_ / b.count_; }
    friend constexpr Bytes operator%(Bytes a, Bytes b) { return Bytes{a.count_ % b.count_}; }
    constexpr auto operator<=>(const Bytes&) const = default;

private:
    std::uint64_t count_ = 0;
};

constexpr Bytes operator""_B(unsigned long long n) {
    return Bytes{n};
}
constexpr Bytes operator""_KiB(unsigned long long n) {
    return Bytes{n << 10U};
}
constexpr Bytes operator""_MiB(unsigned long long n) {
    return Bytes{n << 20U};
}
constexpr Bytes operator""_GiB(unsigned long long n) {
    return Bytes{n << 30U};
}

/// A simulated machine's own is BootOutcome::pageSize.
inline constexpr Bytes smallestPage = 4_KiB;

/// A guest-physical address.
struct Address {
    std::uint64_t value = 0;

    friend constexpr Address operator+(Address a, Bytes b) { return {a.value + b.count()}; }
    friend constexpr Address operator-(Address a, Bytes b) { return {a.value - b.count()}; }
    constexpr auto operator<=>(const Address&) const = default;
};

/// The addresses from `start` up to, and not including, `end`.
struct AddressRange {
    Address start;
    Address end;

    [[nodiscard]] constexpr Bytes size() const { return Bytes{end > start ? end.value - start.value : 0}; }
    bool operator==(const AddressRange&) const = default;
};

constexpr std::uint64_t divideUp(std::uint64_t value, std::uint64_t unit) {
    return (value + unit - 1) / unit;
}

constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t unit) {
    return divideUp(value, unit) * unit;
}

constexpr double toSeconds(Nanoseconds time) {
    return std::chrono::duration<double>(time).count();
}

} // namespace bouncescope
