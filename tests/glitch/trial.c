#include "tests/glitch/trial.h"

#include "tests/glitch/memo.h"
#include "tests/glitch/shortcuts.h"
#include "tests/glitch/symbols.h"

enum {
    /* Bounds, in blocks of straight code. */
    BOOT_BLOCKS = 400000,
    BULK_BLOCKS = 2000000,
    LOOP_BLOCKS = 8192,

    /* The state is looked up at so many calls after a skip, and later only at landmarks. */
    EARLY_LOOKS = 3,
    MAX_LOOKS = 512,
    NEXT_BATTERY = 40, /* enough for an install, and too little for any mode but `sealed` */
};

static core cpu;
static bool landmarks[CODE_PLACES];
static uint32_t stack_top;

static struct {
    uint32_t blocks_left;
    uint32_t early_looks;
    bool is_next_boot;
    outcome known;
    uint64_t states[MAX_LOOKS]; /* those passed so far, which share this trial's outcome */
    size_t state_count;
} trial;

/* All that the future depends on. The stack below its pointer is left out. */
static uint64_t state_print(uint32_t pc) {
    uint32_t x[REGISTERS];
    core_get_all(&cpu, x);
    const uint32_t dead = x[SP] >= VIRT_BOOT_RAM && x[SP] <= stack_top ? x[SP] - VIRT_BOOT_RAM : 0;
    uint64_t print = fingerprint(mix(pc, trial.is_next_boot), x, sizeof x);
    print = fingerprint(print, &cpu.csr, sizeof cpu.csr);
    print = fingerprint(print, &board_now, sizeof board_now);
    return fingerprint(print, cpu.ram + dead, sizeof cpu.ram - dead);
}

/* Whether an earlier trial passed through this state, or this one did and so loops for ever. */
static bool is_known(uint64_t state) {
    trial.known = (outcome)memo_get(state);
    for (size_t i = 0; i < trial.state_count; i++) {
        trial.blocks_left = trial.states[i] == state ? 0 : trial.blocks_left;
    }
    if (trial.state_count < MAX_LOOKS) {
        trial.states[trial.state_count++] = state;
    }
    return trial.known != OUTCOME_UNKNOWN;
}

static bool is_worth_a_look(uint32_t pc) {
    if (trial.early_looks > 0 && starts_function(pc)) {
        trial.early_looks--;
        return true;
    }
    return landmarks[code_place(pc)] || trial.blocks_left % LOOP_BLOCKS == 0;
}

static void on_block(uc_engine *engine, uint64_t address, uint32_t size, void *context) {
    (void)engine, (void)size, (void)context;
    const uint32_t pc = (uint32_t)address;
    if (cpu.stopped || (is_worth_a_look(pc) && is_known(state_print(pc))) ||
        trial.blocks_left == 0) {
        core_stop(&cpu);
        return;
    }
    trial.blocks_left--;
    (void)shortcut_take(&cpu, pc);
}

void trial_open(void) {
    static const char *const names[] = {"pqb_charge_to", "pqb_writer_flush", "pqb_storage_program",
                                        "pqb_handoff_locked"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        landmarks[code_place(symbol_address(names[i]))] = true;
    }
    landmarks[code_place(optional_symbol_address("pqb_handoff_wake_locked"))] = true;
    stack_top = symbol_address("__stack_top");
    shortcuts_open();
    core_open(&cpu, UC_HOOK_BLOCK, on_block);
}

static outcome run(uint32_t pc, uint32_t blocks) {
    trial.blocks_left = blocks;
    trial.known = OUTCOME_UNKNOWN;
    core_run(&cpu, pc);
    if (trial.known != OUTCOME_UNKNOWN) {
        return trial.known;
    }
    return trial.blocks_left == 0 ? OUTCOME_HUNG : judge(&cpu);
}

static outcome run_from_reset(pqb_cause cause, uint32_t battery) {
    board_reset(cause, battery);
    core_reset(&cpu);
    return run(VIRT_FLASH, BULK_BLOCKS);
}

static void settle_states(size_t first, outcome result) {
    while (trial.state_count > first) {
        memo_put(trial.states[--trial.state_count], result);
    }
}

/* After a loss of power, which only the flash survives. */
static bool next_boot_starts_bad_image(void) {
    const size_t first = trial.state_count;
    trial.is_next_boot = true;
    const outcome result = is_known(mix(board_now.flash_print, board_now.journal_print)) ||
                                   is_known(board_lasting_print())
                               ? trial.known
                               : run_from_reset(PQB_CAUSE_POWER_ON, NEXT_BATTERY);
    trial.is_next_boot = false;
    settle_states(first, result);
    return result == OUTCOME_BAD_IMAGE;
}

/* The same after a sleep, which a ticket survives too. */
static bool next_wake_starts_bad_image(void) {
    const board_mark mark = board_save();
    const size_t first = trial.state_count;
    const uint64_t flash = mix(board_now.flash_print, board_now.journal_print);
    trial.is_next_boot = true;
    const outcome result = is_known(fingerprint(flash, board_view(VIRT_HIDDEN, PQB_RETENTION_SIZE),
                                                PQB_RETENTION_SIZE))
                               ? trial.known
                               : run_from_reset(PQB_CAUSE_WAKE, NEXT_BATTERY);
    trial.is_next_boot = false;
    settle_states(first, result);
    board_rewind(&mark);
    return result == OUTCOME_BAD_IMAGE;
}

outcome trial_run(const core *from, uint32_t pc, bool in_bulk) {
    const board_mark mark = board_save();
    core_copy(&cpu, from);
    trial.early_looks = EARLY_LOOKS;
    outcome result = run(pc, in_bulk ? BULK_BLOCKS : BOOT_BLOCKS);
    if (trial.known == OUTCOME_UNKNOWN && result <= OUTCOME_HUNG &&
        ((board_sleeps() && next_wake_starts_bad_image()) || next_boot_starts_bad_image())) {
        result = OUTCOME_BAD_IMAGE_NEXT;
    }
    settle_states(0, result);
    board_rewind(&mark);
    return result;
}

const core *trial_rehearse(pqb_cause cause, uint32_t battery, board_state *after) {
    const board_mark mark = board_save();
    (void)run_from_reset(cause, battery);
    trial.state_count = 0;
    *after = board_now;
    board_rewind(&mark);
    return &cpu;
}
