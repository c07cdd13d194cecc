/* One source for an application and its wake program, which both use the C library. */
#include <pqboot/app.h>
#include <pqboot/app_service.h>
#include <pqboot/app_wake.h>
#include <stdio.h>

static const char *role = "nothing";

__attribute__((constructor)) static void choose_role(void) {
    role = pqb_app_is_wake_program() ? "wake program" : "application";
}

int main(void) {
    unsigned *starts = pqb_app_place();
    printf("%s, start %u\n", role, ++*starts);
    if (*starts != 3) {
        pqb_app_sleep_into_wake_program(1000);
    }
    return 0;
}
