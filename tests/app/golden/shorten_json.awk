# Puts each short object or array of indented JSON on one line, so that a golden file can be read through.
BEGIN { widest = 150 }

function flush(    i) {
    for (i = 1; i <= held; ++i) print line[i]
    held = 0
}

/[[{]$/ { flush() }
held || /[[{]$/ { line[++held] = $0 }
!held { print }
held && /^ *[]}],?$/ {
    joined = line[1]
    for (row = 2; row <= held; ++row) {
        text = line[row]
        sub(/^ +/, "", text)
        joined = joined " " text
    }
    if (length(joined) <= widest) {
        line[1] = joined
        held = 1
    }
    flush()
}
END { flush() }
