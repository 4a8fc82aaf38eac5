#include "core/base/input_file.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/known_inputs.h"
#include "core/base/utf16.h"

#include <sys/stat.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

namespace bouncescope {

/// Turns the stored bytes into UTF-8, a block at a time.
class InputFile::Decoder {
public:
    Decoder(std::string name, std::string_view content)
        : name_(std::move(name)), content_(content), size_(content.size()) {}

    Decoder(std::string name, std::FILE* file) : name_(std::move(name)), file_(file) {
        struct stat status{};
        if (::fstat(::fileno(file), &status) == 0) {
            size_ = static_cast<std::size_t>(status.st_size);
        }
    }

    ~Decoder() {
        inflateEnd(&zlib_);
        if (file_ != nullptr && file_ != stdin) {
            std::fclose(file_);
        }
    }

    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    /// Empty at the end.
    std::string next() {
        std::string block = unpacked();
        const bool first = !std::exchange(started_, true);
        if (first) {
            utf16_ = detectUtf16(block);
        }
        if (utf16_) {
            pendingUtf16_ += std::exchange(block, {});
            convertUtf16(pendingUtf16_, *utf16_, block);
        }
        if (first && block.starts_with("\xef\xbb\xbf")) {
            block.erase(0, 3);
        }
        return block;
    }

    [[nodiscard]] double progress() const {
        return size_ == 0 ? 0 : std::min(1.0, static_cast<double>(taken_) / static_cast<double>(size_));
    }

private:
    static constexpr std::size_t blockSize = 1U << 16U;

    std::string stored() {
        std::string block;
        if (file_ == nullptr) {
            block = content_.substr(taken_, blockSize);
        } else {
            block.resize(blockSize);
            block.resize(std::fread(block.data(), 1, blockSize, file_));
            if (std::ferror(file_) != 0) {
                throw InputError(name_, 0, "cannot read it: " + std::generic_category().message(errno));
            }
        }
        taken_ += block.size();
        return block;
    }

    std::string unpacked() {
        if (!gzip_) {
            std::string block = stored();
            if (started_ || !block.starts_with("\x1f\x8b")) {
                return block;
            }
            constexpr int gzipHeader = 16;
            gzip_ = inflateInit2(&zlib_, MAX_WBITS + gzipHeader) == Z_OK;
            feed(std::move(block));
        }
        std::string block(blockSize, '\0');
        zlib_.next_out = reinterpret_cast<Bytef*>(block.data());
        zlib_.avail_out = blockSize;
        while (zlib_.avail_out > 0 && (zlib_.avail_in > 0 || feed(stored()) || insideMember_)) {
            const int status = inflate(&zlib_, Z_NO_FLUSH);
            insideMember_ = status != Z_STREAM_END;
            if (status == Z_STREAM_END) {
                inflateReset(&zlib_);
            } else if (status != Z_OK) {
                throw InputError(name_, 0,
                                 status == Z_BUF_ERROR ? "its gzip data is cut short"
                                                       : "its gzip data is damaged");
            }
        }
        block.resize(blockSize - zlib_.avail_out);
        return block;
    }

    bool feed(std::string block) {
        packed_ = std::move(block);
        zlib_.next_in = reinterpret_cast<const Bytef*>(packed_.data());
        zlib_.avail_in = static_cast<uInt>(packed_.size());
        return !packed_.empty();
    }

    std::string name_;
    std::FILE* file_ = nullptr;
    std::string_view content_;
    std::size_t size_ = 0;
    std::size_t taken_ = 0;
    bool started_ = false;
    bool gzip_ = false;
    bool insideMember_ = false;
    z_stream zlib_{};
    std::string packed_;
    std::optional<std::endian> utf16_;
    std::string pendingUtf16_;
};

InputFile::InputFile(const std::string& path, Bytes limit)
    : name_(path == "-" ? "<stdin>" : path), limit_(limit) {
    std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rbe");
    if (file == nullptr) {
        throw InputError(path, 0, "cannot open it: " + std::generic_category().message(errno));
    }
    noteInput(::fileno(file));
    decoder_ = std::make_unique<Decoder>(name_, file);
}

InputFile::InputFile(std::string name, std::string_view content, Bytes limit)
    : name_(std::move(name)), limit_(limit), decoder_(std::make_unique<Decoder>(name_, content)) {}

InputFile::~InputFile() = default;
InputFile::InputFile(InputFile&& other) noexcept = default;

bool InputFile::fill() {
    const std::string block = decoder_->next();
    total_ += Bytes{block.size()};
    if (total_ > limit_) {
        throw InputError(name_, 0, "it is larger than the limit of " + formatBytes(limit_));
    }
    buffer_.erase(0, std::exchange(position_, 0));
    buffer_ += block;
    return !block.empty();
}

std::string_view InputFile::peek(std::size_t size) {
    while (buffer_.size() - position_ < size && fill()) {
    }
    return std::string_view(buffer_).substr(position_, size);
}

std::optional<std::string_view> InputFile::nextLine() {
    for (bool more = true;; more = fill()) {
        const std::string_view rest = std::string_view(buffer_).substr(position_);
        // Two searches by memchr are much faster than one for either character.
        const std::size_t length =
            std::min({rest.substr(0, rest.find('\n')).find('\r'), rest.find('\n'), rest.size()});
        if (length > longestLine.count()) {
            throw InputError(name_, lineNumber_ + 1, "the line is longer than " + formatBytes(longestLine));
        }
        // A CR at the buffer's end may be half of a CRLF.
        if (more && length + 1 >= rest.size()) {
            continue;
        }
        if (rest.empty()) {
            return std::nullopt;
        }
        lineEnded_ = length < rest.size();
        position_ += length + (rest.substr(length).starts_with("\r\n") ? 2 : (lineEnded_ ? 1 : 0));
        ++lineNumber_;
        return rest.substr(0, length);
    }
}

std::string InputFile::readAll() {
    while (fill()) {
    }
    return std::exchange(buffer_, {});
}

std::string InputFile::nextBlock() {
    if (position_ == buffer_.size()) {
        fill();
    }
    return std::exchange(buffer_, {}).substr(std::exchange(position_, 0));
}

void InputFile::reportLines(const Progress& listener) const {
    constexpr std::size_t linesPerReport = 4096;
    if (lineNumber_ % linesPerReport == 0) {
        reportProgress(listener, progress(), lineNumber_, "lines");
    }
}

double InputFile::progress() const {
    return decoder_->progress();
}

} // namespace bouncescope
