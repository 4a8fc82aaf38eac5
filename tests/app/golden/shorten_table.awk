# Prints a short table whole. Of a long one it prints the first rows, the count of rows, and a hash of each
# column, so that a diff names the column that changed, and a new column leaves the others' hashes alone.
BEGIN {
    longest = 24
    shown = 5
    for (code = 1; code < 256; ++code) codeOf[sprintf("%c", code)] = code
}

# Splits a row into `field`, keeping a quoted separator within its field.
function splitRow(row,    pieces, piece, count, i, quoted) {
    pieces = split(row, piece, separator)
    for (i = 1; i <= pieces; ++i) {
        if (quoted) field[count] = field[count] separator piece[i]
        else field[++count] = piece[i]
        if (gsub(/"/, "\"", piece[i]) % 2) quoted = !quoted
    }
    return count
}

# The products stay below 2^53, so every awk gives the same result.
function mix(hash, text,    i, size) {
    size = length(text)
    for (i = 1; i <= size; ++i) hash = (hash * 263 + codeOf[substr(text, i, 1)]) % 2147483647
    return (hash * 263 + 256) % 2147483647
}

NR <= longest { first[NR] = $0 }
NR == 1 {
    columns = splitRow($0)
    for (c = 1; c <= columns; ++c) name[c] = field[c]
    next
}
{
    fields = splitRow($0)
    for (c = 1; c <= fields; ++c) hashOf[c] = mix(hashOf[c], field[c])
    if (fields != columns) ++ragged
}

END {
    for (row = 1; row <= (NR <= longest ? NR : shown + 1); ++row) print first[row]
    if (NR <= longest) exit
    printf "... %d rows in all%s\n", NR - 1, ragged ? ", " ragged " of them not as wide as the header" : ""
    for (c = 1; c <= columns; ++c) printf "%08x %s\n", hashOf[c], name[c]
}
