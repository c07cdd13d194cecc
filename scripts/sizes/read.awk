# Reads binutils' views of one linked program into a graph, whose nodes are its functions and
# objects in order of address. scripts/size names each view in a line that starts with "@".

function number(hex,    i, value) {
    for (i = 1; i <= length(hex); i++)
        value = 16 * value + index("0123456789abcdef", substr(hex, i, 1)) - 1
    return value
}

# The node that holds an address, or 0. Assembly may give no size, and then runs to the next node.
function node_at(address,    low, high, middle) {
    for (high = nodes + 1; high - low > 1;) {
        middle = int((low + high) / 2)
        if (start[middle] <= address) low = middle; else high = middle
    }
    return low && (size[low] == 0 || address < start[low] + size[low]) ? low : 0
}

function link(edges, from, to) {
    if (from && to && index(edges[from] " ", " " to " ") == 0) edges[from] = edges[from] " " to
}

/^@/ { view = substr($0, 2); next }

view == "rules" && NF == 2 && !/^#/ { callers[++rules] = $1; targets[rules] = $2 }

view == "totals" && /file format/ { register_size = /elf64/ ? 8 : 4 }
view == "totals" && /ALLOC/ {
    if (/LOAD/) flash += number($3)
    if (!/READONLY/) ram += number($3)
    if ($2 == ".stack") room = number($3)
}

view == "symbols" {
    split($0, halves, "\t")
    fields = split(halves[1], field, " ")
    symbol = field[fields]
    value[symbol] = number(field[1])
    if (field[2] == "A" && symbol ~ /^pqb_rom_/) is_in_rom["<" symbol ">"] = 1
    if (fields == 2 || symbol ~ /^([.$]|__returns_)/ || (fields == 3 && field[2] !~ /[tT]/)) next
    if (!nodes || start[nodes] != value[symbol]) start[++nodes] = value[symbol]
    node[symbol] = nodes
    if (name[nodes] == "" || (fields == 4 && (!size[nodes] || symbol !~ /^__/))) {
        size[nodes] = fields == 4 ? number(field[2]) : 0
        file = halves[2]
        sub(/:[0-9]+$/, "", file)
        if (match(file, /(arch|firmware|lib|ports)(\/[^\/]*)(\/[^\/]*)?\/[^\/]*$/))
            file = substr(file, RSTART)
        if (field[fields - 1] ~ /[bB]/) is_zeroed[nodes] = 1
        name[nodes] = file ":" symbol
    }
}

# gcc's own record of each frame, which is what -fstack-usage prints.
view == "frames" && / FDE / { current = node_at(number(substr($NF, 4, index($NF, "..") - 4))) }
view == "frames" && /DW_CFA_def_cfa_offset/ && current {
    described[current] = 1
    if ($NF > frame[current]) frame[current] = $NF
}

view == "relocations" && /^Relocation section/ { in_program = $3 !~ /debug/ }
view == "relocations" && in_program && $3 ~ /^R_RISCV_(32|64|HI20|LO12_.|PCREL_HI20|GPREL_.)$/ {
    from = node_at(number($1))
    address = number($4) # without the addend, which may point past the end, at the next node
    to = node_at(address)
    # The linker script's symbols start with __, and only mark where sections end.
    if (to && to != from && $5 !~ /^__/) {
        link(uses, from, to)
        if (address == start[to]) pointed_at[to] = 1
        if (from == node["pqb_this_port"] && number($1) - start[from] >= value["__port_steps"])
            is_step[to] = 1
    }
}

view == "code" && $1 ~ /^[0-9a-f]+:$/ {
    from = node_at(number(substr($1, 1, length($1) - 1)))
    if ($2 ~ /^(ret|mret|jr|j|jal|jalr)$/) is_code[from] = 1
    if ($2 ~ /^j/ && $NF in is_in_rom) {
        calls_rom[from] = 1
    } else if ($2 ~ /^(j|b)/ && $NF ~ /^</) {
        address = $(NF - 1)
        sub(/.*,/, "", address)
        to = node_at(number(address))
        if (to == from && number(address) != start[to]) next # a branch, or assembly's subroutine
        if ($2 ~ /^jal/) link(calls, from, to); else if (to != from) link(jumps, from, to)
    } else if ($2 == "jalr" || ($2 == "jr" && $3 != "t0")) {
        is_indirect[from] = 1 # t0 is how -msave-restore's routines return
    } else if ($2 ~ /^add/ && $3 ~ /^sp,sp,-/ && !described[from] && !sets_sp) {
        frame[from] += substr($3, 8) # assembly
    }
    sets_sp = $2 ~ /^(auipc|lui)$/ && $3 ~ /^sp,/
}
