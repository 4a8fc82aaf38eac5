#include "core/machine/devices/message_kind.h"

#include <array>

namespace bouncescope {
namespace {

struct MessageRow {
    std::string_view name;
    std::string_view driver;
};

constexpr auto messageTable = std::to_array<MessageRow>(
    {{"Tversion", "ninep"},   {"Tattach", "ninep"},      {"Twalk", "ninep"},     {"Tgetattr", "ninep"},
     {"Tclunk", "ninep"},     {"Tlopen", "ninep"},       {"Tlcreate", "ninep"},  {"Txattrwalk", "ninep"},
     {"Treaddir", "ninep"},   {"Tread", "ninep"},        {"Twrite", "ninep"},    {"Tstatfs", "ninep"},
     {"Tsymlink", "ninep"},   {"Tmknod", "ninep"},       {"Trename", "ninep"},   {"Treadlink", "ninep"},
     {"Tsetattr", "ninep"},   {"Txattrcreate", "ninep"}, {"Tfsync", "ninep"},    {"Tlock", "ninep"},
     {"Tgetlock", "ninep"},   {"Tlink", "ninep"},        {"Tmkdir", "ninep"},    {"Trenameat", "ninep"},
     {"Tunlinkat", "ninep"},  {"Tauth", "ninep"},        {"Tflush", "ninep"},    {"Topen", "ninep"},
     {"Tcreate", "ninep"},    {"Tremove", "ninep"},      {"Tstat", "ninep"},     {"Twstat", "ninep"},
     {"block_read", "block"}, {"block_write", "block"},  {"receive", "network"}, {"dma", ""}});
static_assert(messageTable.size() == messageKindCount);

} // namespace

std::string_view nameOf(MessageKind kind) {
    return messageTable.at(static_cast<std::size_t>(kind)).name;
}

std::string_view driverOf(MessageKind kind) {
    return messageTable.at(static_cast<std::size_t>(kind)).driver;
}

} // namespace bouncescope
