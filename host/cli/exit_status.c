#include "host/cli/exit_status.h"

#include "host/base/error.h"

enum {
    EXIT_DONE,
    EXIT_REFUSED,
    EXIT_NOT_DONE,
    EXIT_TIMED_OUT
};

int exit_status(void) {
    switch (error_recorded()) {
    case ERROR_NONE:
        return EXIT_DONE;
    case ERROR_REFUSED:
        return EXIT_REFUSED;
    default:
        return error_timed_out() ? EXIT_TIMED_OUT : EXIT_NOT_DONE;
    }
}
