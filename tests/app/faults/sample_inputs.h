#pragma once

/// The least that each command can work on, so that a table's hundreds of runs stay quick.
namespace bouncescope::test::sample {

inline constexpr const char* scenario = R"(format = 1
title = "Small"
machine.cmdline = "swiotlb=force"
[[workload]]
kind = "read"
size = "256 KiB"
)";

inline constexpr const char* lesson = R"(format = 1
title = "Small"
[[run]]
name = "read"
set.workload = { kind = "block", size = "64 KiB" }
[[step]]
title = "Count"
text = "One read."
highlight = "path"
show = { run = "read", request = 1 }
question = "How many slots?"
result = "It holds {{read.peak_slots}} of them."
)";

inline constexpr const char* trace =
    "ls-144 [000] ..... 4.930300: 9p_client_req: client 1 request P9_TWALK tag  0\n"
    "ls-144 [000] d..1. 4.930353: swiotlb_bounced: dev_name: 0000:00:02.0 dma_mask=ffffffffffffffff "
    "dev_addr=1bcc000 size=11 FORCE\n"
    "ls-144 [000] ..... 4.930400: 9p_client_res: client 1 response P9_TWALK tag  0 err 0\n";

inline constexpr const char* log =
    "[    5.0] virtio-pci 0000:00:02.0: swiotlb buffer is full (sz: 4096 bytes), "
    "total 32768 (slots), used 32768 (slots)\n";

inline constexpr const char* calls = "op,cpu,id,orig_addr,size,min_align_mask,alloc_align_mask,dir\n"
                                     "map,0,0,0x1000,4096,0,0,from\n";

} // namespace bouncescope::test::sample
