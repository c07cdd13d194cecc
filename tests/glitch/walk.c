#include "tests/glitch/walk.h"

#include <stdio.h>

#include "tests/glitch/memo.h"
#include "tests/glitch/symbols.h"
#include "tests/glitch/trial.h"

enum {
    /* A verifier's last instructions are not bulk. They hold its final comparisons. */
    VERIFIER_TAIL = 1400,
};

typedef enum {
    PLAIN,
    HASH,
    VERIFIER,
} function_kind;

/* These, with all that they call, are the bulk arithmetic. */
static const char *const hashes[] = {
    "pqb_sha256_update",   "pqb_sha256_final",   "pqb_sha512_update",
    "pqb_sha512_final",    "pqb_hmac_init",      "pqb_hmac_final",
    "pqb_poly1305_update", "pqb_poly1305_final", NULL};
static const char *const verifiers[] = {"pqb_slhdsa_verify",           "pqb_mldsa_verify",
                                        "pqb_mldsa_verify_streamed",   "pqb_ed25519_verify",
                                        "pqb_ed25519_verify_streamed", NULL};

static core cpu;
static uint8_t kinds[CODE_PLACES];
static uint32_t runs[2][CODE_PLACES]; /* outside the bulk, and inside */
static uint32_t bulk_addresses;
static buffer bulk_ends; /* the step at which each bulk call's arithmetic ends */
static bool reported[CODE_PLACES];
static uint32_t full_boot;

static struct {
    const selection *chosen; /* NULL in the survey */
    uint64_t step;
    size_t calls;
    function_kind inside;
    uint32_t return_address;
    bool is_over;
    tally tally;
} walk;

/* In the survey, a verifier's tail counts as bulk, since its end is not yet known. */
static bool is_bulk(uint32_t pc) {
    if (walk.inside != PLAIN && pc == walk.return_address) {
        const uint64_t end = walk.step - (walk.inside == VERIFIER ? VERIFIER_TAIL : 0);
        if (walk.chosen == NULL) {
            buffer_append(&bulk_ends, &end, sizeof end);
        }
        walk.inside = PLAIN;
        walk.calls++;
    }
    if (walk.inside == PLAIN && kinds[code_place(pc)] != PLAIN) {
        walk.inside = kinds[code_place(pc)];
        walk.return_address = core_get(&cpu, RA);
    }
    return walk.inside != PLAIN &&
           (walk.chosen == NULL || walk.step < ((const uint64_t *)bulk_ends.data)[walk.calls]);
}

/* Every address has the same chance, however often it runs, so loops do not take all the skips. */
static bool is_chosen(uint32_t place, bool bulk) {
    const selection *chosen = walk.chosen;
    const uint64_t dice = mix(mix(chosen->seed, walk.step), place) >> 32;
    if (bulk) {
        return dice * runs[true][place] < ((uint64_t)chosen->sample << 32) / bulk_addresses;
    }
    const uint32_t count = runs[walk.inside != PLAIN][place];
    return chosen->each == 0 || dice * count < (uint64_t)chosen->each << 32;
}

static void skip(uint32_t pc, bool bulk) {
    const uint32_t size = (*core_view(&cpu, pc, 1) & 3) == 3 ? 4 : 2;
    const outcome result = trial_run(&cpu, pc + size, walk.inside != PLAIN);
    ++*(bulk ? &walk.tally.inside : &walk.tally.outside);
    walk.tally.hung += result == OUTCOME_HUNG;
    walk.tally.through += result > OUTCOME_HUNG;
    if (result > OUTCOME_HUNG && !reported[code_place(pc)]) {
        reported[code_place(pc)] = true;
        (void)fprintf(stderr, "  %08x in %s (ra in %s): %s\n", pc, symbol_before(pc),
                      symbol_before(core_get(&cpu, RA)), outcome_text(result));
    }
}

static void on_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context) {
    (void)engine, (void)size, (void)context;
    const uint32_t pc = (uint32_t)address;
    /* Other scenarios have the full boot that follows a refused ticket. */
    walk.is_over |= pc == full_boot && board_sleeps();
    if (walk.is_over) {
        return;
    }
    const bool bulk = is_bulk(pc);
    if (walk.chosen == NULL) {
        bulk_addresses += runs[bulk][code_place(pc)]++ == 0 && bulk;
    } else if (is_chosen(code_place(pc), bulk)) {
        skip(pc, bulk);
    }
    walk.step++;
}

static void boot(uint32_t battery, const selection *chosen) {
    walk = (__typeof__(walk)){.chosen = chosen};
    board_reset(board_first_cause(), battery);
    core_reset(&cpu);
    core_run(&cpu, VIRT_FLASH);
}

static void mark(const char *const *names, function_kind kind) {
    for (; *names != NULL; names++) {
        kinds[code_place(optional_symbol_address(*names))] = (uint8_t)kind;
    }
}

core *walk_survey(uint32_t battery) {
    full_boot = symbol_address("pqb_boot_run");
    mark(hashes, HASH);
    mark(verifiers, VERIFIER);
    core_open(&cpu, UC_HOOK_CODE, on_instruction);
    boot(battery, NULL);
    return &cpu;
}

tally walk_skipping(uint32_t battery, const selection *chosen) {
    boot(battery, chosen);
    return walk.tally;
}
