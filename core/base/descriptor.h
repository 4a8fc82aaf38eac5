#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace bouncescope {

/// Owns an open file descriptor. It is false if the call that made it failed.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() { close(); }

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }
    /// A name for the open file, in this process and in a child that shares the descriptor.
    [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(number_); }
    void close();

private:
    int number_ = -1;
};

// The rest throw std::system_error, whose message reads "FAILURE: cause".

[[noreturn]] void throwLastError(const std::string& failure);
/// Goes on after a short write.
void writeAll(int descriptor, std::string_view bytes, const std::string& failure);

/// Files with no name, which go with their last descriptor however the program ends.
Descriptor fileInMemory(std::string_view content = {});
Descriptor fileInTemporaryFolder();

} // namespace bouncescope
