/* The handler makes only system calls, and what it reads changes only while signals are held. */
#include "host/cli/interrupt.h"

#include <stdlib.h>
#include <unistd.h>

#include "host/base/file.h"
#include "host/base/signals.h"

static const char *link_path;
static char *scratch;

static void end_by_signal(int number) {
    if (link_path != NULL) {
        unlink(link_path);
    }
    if (scratch != NULL) {
        folder_remove(scratch);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_endings(void) {
    const struct sigaction action = {.sa_handler = end_by_signal, .sa_mask = signals_ending()};
    for (int number = 1; number < NSIG; number++) {
        if (sigismember(&action.sa_mask, number) == 1) {
            sigaction(number, &action, NULL);
        }
    }
}

void interrupt_removes_link(const char *path) {
    link_path = path;
    catch_endings();
}

static bool make_scratch(void) {
    AUTO_HOLD held = signals_hold();
    scratch = folder_temporary();
    catch_endings();
    if (scratch != NULL && setenv("TMPDIR", scratch, 1) != 0) {
        out_of_memory();
    }
    return scratch != NULL;
}

bool interrupt_run_in_scratch(const cli_command *command, const cli_args *args) {
    const bool done = make_scratch() && command->run(args);
    AUTO_HOLD held = signals_hold();
    folder_discard(&scratch);
    return done;
}
