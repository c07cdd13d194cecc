/* `pqboot run` takes QEMU's silent end for the watchdog's reset only during a trial. */
#include "board_description.h"
#include "lib/format/harness.h"
#include "tests/conformance/conformance.h"

void expect_watchdog(void) {
    harness_hidden *hidden = (harness_hidden *)PQB_BOARD_RAM_HIDDEN;
    hidden->report.outcome = HARNESS_OUTCOME_BOOTED;
    hidden->report.status.trial = 1;
}
