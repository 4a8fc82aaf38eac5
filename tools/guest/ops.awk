# Turns ftrace text with the probes of tools/guest/init into the table that
# `bouncescope replay` reads.
#
#   gzip -dc trace.txt.gz | awk -v nvme=0000:00:07.0 -f ops.awk
#
# The trace does not hold min_align_mask, so `nvme` names the device that has one.

function field(name,    text) {
    if (!match($0, " " name "=[^ ]+"))
        return ""
    text = substr($0, RSTART + length(name) + 2, RLENGTH - length(name) - 2)
    gsub(/"/, "", text)
    return text
}

function fromHex(text,    i, value) {
    value = 0
    for (i = 3; i <= length(text); i++)
        value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
    return value
}

BEGIN {
    OFS = "\t"
    slotBytes = 2048
    failure = "0xffffffffffffffff"
    direction[0] = "both"
    direction[1] = "to"
    direction[2] = "from"
}

/^#/ || !match($0, /-[0-9]+ +\[[0-9]+\] /) { next }

{
    split(substr($0, RSTART + 1, RLENGTH - 1), context, /[][ ]+/)
    cpu = context[2] + 0
    # Every CPU's idle task has pid 0.
    task = context[1] == 0 ? "idle" cpu : context[1]
}

# An interrupt can map in the middle of its task's own map, hence a stack.
/: map: / {
    call = task SUBSEP (++depth[task])
    callLine[call] = NR
    callCpu[call] = cpu
    callPool[call] = fromHex(field("pool"))
    callArguments[call] = field("orig") OFS field("size") OFS (field("dev") == nvme ? "0xfff" : "0x0") \
        OFS field("align") OFS direction[field("dir")]
}

/: copy: / { copyLine[field("tlb")] = NR }

/: map_ret: / && depth[task] > 0 {
    call = task SUBSEP (depth[task]--)
    tlb = field("tlb")
    # The copy follows the search at once, but other CPUs can overtake the return.
    line = copyLine[tlb] > callLine[call] ? copyLine[tlb] : NR
    slot = tlb == failure ? -1 : int((fromHex(tlb) - callPool[call]) / slotBytes)
    rowCpu[line] = callCpu[call]
    rowMap[line] = line
    mapping[line] = callArguments[call] OFS slot
    if (tlb != failure)
        live[tlb] = line
}

/: unmap: / && (tlb = field("tlb")) in live {
    rowCpu[NR] = cpu
    rowMap[NR] = live[tlb]
    delete live[tlb]
}

END {
    print "op", "cpu", "id", "orig_addr", "size", "min_align_mask", "alloc_align_mask", "dir", "slot"
    rows = 0
    for (line = 1; line <= NR; line++) {
        if (!(line in rowMap))
            continue
        map = rowMap[line]
        if (map == line)
            id[map] = rows
        print (map == line ? "map" : "unmap"), rowCpu[line], id[map], mapping[map]
        rows++
    }
}
