/* The samples' logic and link, with no RTOS under them. */
#include "examples/console.h"
#include "integrations/rtos/sample.h"
#include "pqboot/app.h"

static void say(const char *what, const char *detail) {
    print(what);
    print(detail);
    print("\n");
}

static void carry_on(void) {
}

int main(void) {
    static const sample_system bare = {say, carry_on, pqb_app_restart};
    sample_run(&bare);
    return 0;
}
