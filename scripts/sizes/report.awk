# Finds the deepest calls in read.awk's graph, and which nodes only the services and monitor use.

function fail(message) {
    print board ": " message >"/dev/stderr"
    exit 1
}

function resolve_indirect_calls(    to, from, rule, target, known) {
    for (to = 1; to <= nodes; to++) {
        if (!pointed_at[to] || !is_code[to] || name[to] ~ ENTERED_BY_HARDWARE) continue
        target = (is_step[to] ? "step:" : "") name[to]
        known = 0
        for (rule = 1; rule <= rules; rule++) {
            if (target !~ targets[rule]) continue
            known = 1
            for (from = 1; from <= nodes; from++)
                if (is_indirect[from] && name[from] ~ callers[rule]) link(may_call, from, to)
        }
        if (!known) fail("scripts/sizes/indirect-calls.txt does not say what calls " target)
    }
}

# The most stack that a call of the node uses. Its path is left in `deeper`. A loop through a
# pointer is only the rules being broad, and is cut; any other is recursion.
function depth(from, by_pointer) {
    if (from in known_depth) return known_depth[from]
    if (from in entered) {
        if (entered[from] == by_pointer) fail(name[from] " is recursive, so its stack has no bound")
        cuts++
        return 0
    }
    return explore(from, by_pointer)
}

function explore(from, by_pointer,    kind, list, count, i, below, most, cuts_before) {
    entered[from] = by_pointer
    cuts_before = cuts
    most = frame[from] + (from in calls_rom ? value["__rom_frame"] : 0)
    delete deeper[from]
    for (kind = 1; kind <= 3; kind++) {
        count = split(kind == 1 ? jumps[from] : kind == 2 ? calls[from] : may_call[from], list, " ")
        for (i = 1; i <= count; i++) {
            if (list[i] in left_out) continue
            below = depth(list[i], by_pointer + (kind == 3))
            # C has dropped its frame before it jumps to another function.
            if (kind != 1 || !described[from]) below += frame[from]
            if (below > most) { most = below; deeper[from] = list[i] }
        }
    }
    delete entered[from]
    if (cuts == cuts_before) known_depth[from] = most
    return most
}

function deepest(title, symbol,    at, bytes, shown) {
    split("", known_depth)
    bytes = symbol in node ? depth(node[symbol], 0) : 0
    for (at = node[symbol]; paths && at && !(at in shown); at = deeper[at]) {
        shown[at] = 1
        listing = listing sprintf("  %-9s %5d  %s\n", title, frame[at], name[at])
        if (at in calls_rom && !(at in deeper))
            listing = listing sprintf("  %-9s %5d  the mask ROM\n", title, value["__rom_frame"])
    }
    return bytes
}

function mark(from, reached,    list, count, i) {
    if ((from in reached) || (from in left_out)) return
    reached[from] = 1
    count = split(calls[from] jumps[from] uses[from], list, " ")
    for (i = 1; i <= count; i++) mark(list[i], reached)
}

function larger(a, b) { return a > b ? a : b }

END {
    ENTERED_BY_HARDWARE = ":(_start|.*vectors?|.*_trap|pqb_program_end|pqb_stop_.*|last_steps)$"
    resolve_indirect_calls()
    mark(node["_start"], used)
    mailbox_stack = deepest("all", "_start")
    trap_frame = "pqb_monitor_vector" in node ? 32 * register_size : 0
    service_stack = larger(mailbox_stack, trap_frame + deepest("monitor", "pqb_monitor_vector"))

    # A board's sleep is in pqb_this_port, but only the monitor calls it.
    split("pqb_service_answer_mailbox pqb_monitor_start pqb_monitor_vector pqb_esp_sleep",
        entrances, " ")
    for (at in entrances) left_out[node[entrances[at]]] = 1
    mark(node["_start"], used_to_boot)
    boot_stack = deepest("boot", "_start")

    boot_ram = ram - size[node["pqb_this_work"]] + value["__scratch_size"]
    for (at in used) {
        if (at in used_to_boot) continue
        if (at in is_zeroed) boot_ram -= size[at]
        else service_flash += size[at] ? size[at] : start[at + 1] - start[at]
    }
    printf json ? "{\"board\": \"%s\", \"boot_flash\": %d, \"boot_ram\": %d, \"boot_stack\": %d, " \
        "\"services_flash\": %d, \"services_ram\": %d, \"services_stack\": %d, \"stack_room\": %d}\n" \
        : "%-16s %6d  %6d  %6d   %6d  %6d  %6d   %6d\n", board, flash - service_flash, boot_ram,
        boot_stack, service_flash, ram, service_stack, room
    printf "%s", listing
    if (service_stack > room) fail("the stack can reach " service_stack " bytes, and has " room)
}
