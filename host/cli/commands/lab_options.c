#include "host/cli/commands/lab_options.h"

#include <stdio.h>
#include <unistd.h>

#include "host/lab/table.h"

/* A terminal gets one line that counts, and a log one line for each device. */
void show_lab_progress(void *context, const lab_plan *plan, size_t done) {
    (void)context;
    const size_t boots = plan->count + 1;
    const figure size = figure_bytes(plan->image_size);
    if (!isatty(STDERR_FILENO)) {
        if (done == 0) {
            fprintf(stderr, "Booting %s, %s: %zu boots\n", plan->title, size.text, boots);
        }
    } else if (done < boots) {
        fprintf(stderr, "\rBooting %s, %s: %zu of %zu\033[K", plan->title, size.text, done + 1,
                boots);
    } else {
        fputs("\r\033[K", stderr);
    }
}
