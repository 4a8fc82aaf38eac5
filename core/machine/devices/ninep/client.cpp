#include "core/machine/devices/ninep/client.h"

#include "core/machine/devices/share/file_workload.h"

#include <algorithm>

namespace bouncescope {

NinepClient::NinepClient(const KernelBehaviour& kernel, const MountOptions& options, Bytes page,
                         bool pageSizedIounit)
    : kernel_(kernel), options_(options), page_(page), msize_(std::max(options.msize, smallestMsize)),
      sizes_(msize_, kernel.sizesBuffersByMessage), largestTransfer_(msize_ - MessageSizer::ioHeader) {
    if (pageSizedIounit && largestTransfer_ >= page_) {
        largestTransfer_ -= largestTransfer_ % page_;
    }
}

Sequence NinepClient::mount() const {
    return {{sizes_.version()}, {sizes_.attach(std::string_view("nobody").size())}, {sizes_.getattr()}};
}

Sequence NinepClient::lookUp(std::size_t nameLength) const {
    return {{sizes_.walk(nameLength)}, {sizes_.getattr()}};
}

/// Without a loose cache, a name's handle goes as soon as its last user does.
Sequence NinepClient::release() const {
    return options_.cachesNames ? Sequence{} : Sequence{{sizes_.clunk()}};
}

Sequence NinepClient::statEntry(std::size_t nameLength) const {
    if (options_.cachesNames) {
        return lookUp(nameLength);
    }
    const Sequence stat = lookUp(nameLength) + Sequence{{sizes_.getattr()}} + release();
    return kernel_.statsEntriesTwice ? stat + lookUp(nameLength) + release() : stat;
}

Sequence NinepClient::statAndOpenDirectory(std::size_t nameLength) const {
    const Sequence label{{sizes_.xattrwalk("security.selinux")}};
    const Sequence open{{sizes_.walk()}, {sizes_.open()}};
    const Sequence find = lookUp(nameLength);
    if (options_.cachesNames) {
        return find + label + open;
    }
    const Sequence stat{{sizes_.getattr()}};
    const Sequence accessList = find + release();
    return find + stat + release() + find + label + release() + accessList +
           (kernel_.statsEntriesTwice ? accessList : Sequence{}) + find + open + stat;
}

Sequence NinepClient::readDirectory(std::uint64_t entries, std::size_t nameLength) const {
    constexpr Bytes entryHeader = 24_B;
    const Bytes entrySize = entryHeader + Bytes{nameLength};
    const Bytes dotEntries = entryHeader * 2 + 3_B;
    const Bytes room = msize_ - MessageSizer::ioHeader;
    const std::uint64_t inFirst = std::min(entries, (room - dotEntries) / entrySize);
    const std::uint64_t perReply = room / entrySize;
    const std::uint64_t rest = entries - inFirst;
    return {{sizes_.readdir(dotEntries + entrySize * inFirst)},
            {sizes_.readdir(entrySize * perReply), rest / perReply},
            {sizes_.readdir(entrySize * (rest % perReply)), rest % perReply > 0 ? 1U : 0U},
            {sizes_.readdir(0_B)}};
}

Sequence NinepClient::closeDirectory() const {
    return Sequence{{sizes_.readdir(0_B)}, {sizes_.clunk()}} + release();
}

Sequence NinepClient::openFile(std::size_t nameLength) const {
    return lookUp(nameLength) + openAgain();
}

Sequence NinepClient::createFile(std::size_t nameLength) const {
    const Sequence create{{sizes_.walkToMissing(nameLength)}, {sizes_.walk()}, {sizes_.create(nameLength)}};
    const Sequence writebackHandle{{sizes_.walk(nameLength)}, {sizes_.open()}};
    return create + lookUp(nameLength) + (delaysWriteback() ? writebackHandle : Sequence{});
}

Sequence NinepClient::transfer(Transfer message, Bytes size, Bytes offset, bool pageByPage) const {
    Sequence sequence;
    const auto add = [&](Bytes count, std::uint64_t times) {
        if (count > 0_B && times > 0) {
            sequence.push_back({(sizes_.*message)(count, offset), times});
            offset += count * times;
            size -= count * times;
        }
    };
    const Bytes piece = pageByPage ? std::min(page_, largestTransfer_) : largestTransfer_;
    if (pageByPage && offset > 0_B) {
        add(std::min({size, piece, page_ - offset}), 1);
    }
    add(piece, size / piece);
    add(size, 1);
    return sequence;
}

Sequence NinepClient::read(Bytes size, Bytes offset) const {
    return transfer(&MessageSizer::read, size, offset, kernel_.transfersPageByPage);
}

Sequence NinepClient::write(Bytes size, Bytes offset) const {
    const bool checks = kernel_.checksCapabilityOnWrite || options_.cachesWrites;
    return (checks ? Sequence{{sizes_.xattrwalk("security.capability")}} : Sequence{}) +
           (options_.cachesWrites
                ? Sequence{}
                : transfer(&MessageSizer::write, size, offset, kernel_.transfersPageByPage));
}

Sequence NinepClient::readAhead(Bytes total, Bytes block) const {
    const std::uint64_t widest = std::max<std::uint64_t>(largestTransfer_ / page_, 1);
    return inWindows(total, block, page_, widest, [this](Bytes size) { return sizes_.read(size, 0_B); });
}

Sequence NinepClient::closeFile(Bytes written) const {
    const bool flushes = options_.cachesWrites && kernel_.flushesOnClose;
    return transfer(&MessageSizer::write, flushes ? written : 0_B, 0_B, false) + Sequence{{sizes_.clunk()}} +
           release();
}

} // namespace bouncescope
