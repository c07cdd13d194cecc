/* Skips instructions in one boot of one device. tests/glitch/campaign makes the devices. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "tests/glitch/symbols.h"
#include "tests/glitch/trial.h"
#include "tests/glitch/walk.h"

enum {
    ELF = 1,
    DEVICE,
    GOOD_IMAGE,
    BATTERY,
    EACH,
    SAMPLE,
    SEED,
    ARGUMENT_COUNT,
};

static uint32_t number(const char *text) {
    char *end = NULL;
    const unsigned long value = strtoul(text, &end, 10);
    if (end == text || *end != '\0' || value > UINT32_MAX) {
        errx(2, "'%s' is not a number", text);
    }
    return (uint32_t)value;
}

/* The boot without a skip must be harmless, and the shortcuts must not change it. */
static void survey(uint32_t battery, const buffer *good_image) {
    const board_mark start = board_save();
    core *reference = walk_survey(battery);
    const board_state wanted = board_now;
    judge_open(good_image);
    judge_expect(reference);
    if (judge(reference) != OUTCOME_HELD) {
        errx(2, "the boot without a skip %s", outcome_text(judge(reference)));
    }
    const harness_hidden *hidden = (const harness_hidden *)board_view(VIRT_HIDDEN, sizeof *hidden);
    const pqb_status status = hidden->report.status;
    board_rewind(&start);

    board_state found;
    if (trial_rehearse(board_first_cause(), battery, &found)->left_for != reference->left_for ||
        memcmp(&found, &wanted, sizeof found) != 0) {
        errx(2, "the shortcuts change the boot");
    }
    const bool woke = judge_is_wake_program(reference->left_for);
    if (woke) {
        /* A skip may also lead to a full boot. */
        judge_expect(trial_rehearse(PQB_CAUSE_POWER_ON, battery, &found));
    }
    (void)printf("%d %u %u ", woke ? 2 : reference->left_for != 0, status.mode, status.failure);
}

int main(int argc, char **argv) {
    if (argc != ARGUMENT_COUNT) {
        errx(2, "usage: BOOT.ELF DEVICE GOOD-IMAGE BATTERY EACH SAMPLE SEED\n"
                "prints: STARTED MODE FAILURE OUTSIDE INSIDE HUNG THROUGH\n"
                "STARTED is 1 for the application, and 2 for the wake program");
    }
    AUTO_BUFFER good_image = {0};
    if (!symbols_load(argv[ELF]) || !board_load_device(argv[DEVICE]) ||
        !file_read(argv[GOOD_IMAGE], VIRT_SLOT_SIZE, &good_image)) {
        errx(2, "%s", error_message());
    }
    const uint32_t battery = number(argv[BATTERY]);
    const selection chosen = {number(argv[EACH]), number(argv[SAMPLE]), number(argv[SEED])};
    trial_open();
    survey(battery, &good_image);
    const tally found = walk_skipping(battery, &chosen);
    (void)printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", found.outside, found.inside,
                 found.hung, found.through);
    return 0;
}
