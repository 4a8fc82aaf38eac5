#include "core/machine/devices/message_kind.h"

#include <algorithm>
#include <array>

namespace bouncescope {
namespace {

constexpr auto ninepNames = std::to_array<std::string_view>(
    {"Tversion",  "Tattach",      "Twalk",  "Tgetattr", "Tclunk",   "Tlopen",  "Tlcreate", "Txattrwalk",
     "Treaddir",  "Tread",        "Twrite", "Tstatfs",  "Tsymlink", "Tmknod",  "Trename",  "Treadlink",
     "Tsetattr",  "Txattrcreate", "Tfsync", "Tlock",    "Tgetlock", "Tlink",   "Tmkdir",   "Trenameat",
     "Tunlinkat", "Tauth",        "Tflush", "Topen",    "Tcreate",  "Tremove", "Tstat",    "Twstat"});

struct FuseRow {
    std::uint64_t opcode;
    std::string_view name;
};

constexpr auto fuseRows = std::to_array<FuseRow>(
    {{1, "FUSE_LOOKUP"},        {2, "FUSE_FORGET"},         {3, "FUSE_GETATTR"},
     {4, "FUSE_SETATTR"},       {5, "FUSE_READLINK"},       {6, "FUSE_SYMLINK"},
     {8, "FUSE_MKNOD"},         {9, "FUSE_MKDIR"},          {10, "FUSE_UNLINK"},
     {11, "FUSE_RMDIR"},        {12, "FUSE_RENAME"},        {13, "FUSE_LINK"},
     {14, "FUSE_OPEN"},         {15, "FUSE_READ"},          {16, "FUSE_WRITE"},
     {17, "FUSE_STATFS"},       {18, "FUSE_RELEASE"},       {20, "FUSE_FSYNC"},
     {21, "FUSE_SETXATTR"},     {22, "FUSE_GETXATTR"},      {23, "FUSE_LISTXATTR"},
     {24, "FUSE_REMOVEXATTR"},  {25, "FUSE_FLUSH"},         {26, "FUSE_INIT"},
     {27, "FUSE_OPENDIR"},      {28, "FUSE_READDIR"},       {29, "FUSE_RELEASEDIR"},
     {30, "FUSE_FSYNCDIR"},     {31, "FUSE_GETLK"},         {32, "FUSE_SETLK"},
     {33, "FUSE_SETLKW"},       {34, "FUSE_ACCESS"},        {35, "FUSE_CREATE"},
     {36, "FUSE_INTERRUPT"},    {37, "FUSE_BMAP"},          {38, "FUSE_DESTROY"},
     {39, "FUSE_IOCTL"},        {40, "FUSE_POLL"},          {41, "FUSE_NOTIFY_REPLY"},
     {42, "FUSE_BATCH_FORGET"}, {43, "FUSE_FALLOCATE"},     {44, "FUSE_READDIRPLUS"},
     {45, "FUSE_RENAME2"},      {46, "FUSE_LSEEK"},         {47, "FUSE_COPY_FILE_RANGE"},
     {48, "FUSE_SETUPMAPPING"}, {49, "FUSE_REMOVEMAPPING"}, {50, "FUSE_SYNCFS"},
     {51, "FUSE_TMPFILE"},      {52, "FUSE_STATX"},         {53, "FUSE_COPY_FILE_RANGE_64"},
     {0, "FUSE_OTHER"}});

struct OtherMessageRow {
    std::string_view name;
    std::string_view driver;
};

constexpr auto otherMessages = std::to_array<OtherMessageRow>({{"block_read", "block"},
                                                               {"block_write", "block"},
                                                               {"receive", "network"},
                                                               {"transmit", "transmit"},
                                                               {"dma", ""}});

constexpr auto firstFuseKind = static_cast<std::size_t>(MessageKind::FuseLookup);
constexpr auto firstOtherKind = static_cast<std::size_t>(MessageKind::FuseOther) + 1;
static_assert(ninepNames.size() == firstFuseKind);
static_assert(fuseRows.size() == firstOtherKind - firstFuseKind);
static_assert(otherMessages.size() == messageKindCount - firstOtherKind);

constexpr bool isFuse(MessageKind kind) {
    return kind >= MessageKind::FuseLookup && kind <= MessageKind::FuseOther;
}

} // namespace

MessageKind fuseKindOf(std::uint64_t opcode) {
    const auto* const row = std::ranges::find(fuseRows, opcode, &FuseRow::opcode);
    return row == fuseRows.end()
               ? MessageKind::FuseOther
               : static_cast<MessageKind>(firstFuseKind + static_cast<std::size_t>(row - fuseRows.begin()));
}

std::string_view nameOf(MessageKind kind) {
    const auto index = static_cast<std::size_t>(kind);
    if (index < firstFuseKind) {
        return ninepNames.at(index);
    }
    return isFuse(kind) ? fuseRows.at(index - firstFuseKind).name
                        : otherMessages.at(index - firstOtherKind).name;
}

std::string_view shortNameOf(MessageKind kind) {
    return nameOf(kind).substr(isFuse(kind) ? std::string_view("FUSE_").size() : 0);
}

std::string_view driverOf(MessageKind kind) {
    const auto index = static_cast<std::size_t>(kind);
    if (index < firstFuseKind) {
        return "ninep";
    }
    return isFuse(kind) ? "virtiofs" : otherMessages.at(index - firstOtherKind).driver;
}

} // namespace bouncescope
