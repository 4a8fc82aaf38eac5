#include "core/machine/devices/message_kind.h"

#include <array>

namespace bouncescope {

std::string_view nameOf(MessageKind kind) {
    constexpr std::array names{
        "Tversion",   "Tattach",      "Twalk",   "Tgetattr", "Tclunk",   "Tlopen",  "Tlcreate", "Txattrwalk",
        "Treaddir",   "Tread",        "Twrite",  "Tstatfs",  "Tsymlink", "Tmknod",  "Trename",  "Treadlink",
        "Tsetattr",   "Txattrcreate", "Tfsync",  "Tlock",    "Tgetlock", "Tlink",   "Tmkdir",   "Trenameat",
        "Tunlinkat",  "Tauth",        "Tflush",  "Topen",    "Tcreate",  "Tremove", "Tstat",    "Twstat",
        "block_read", "block_write",  "receive", "dma"};
    static_assert(names.size() == messageKindCount);
    return names.at(static_cast<std::size_t>(kind));
}

} // namespace bouncescope
