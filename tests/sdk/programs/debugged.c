/* An application that restarts twice, confirming itself before it does. A debugger may set `hang`.
 */
#include <stdio.h>

#include <pqboot/app.h>
#include <pqboot/app_service.h>

static volatile enum {
    NOT,
    IDLY,
    BUSILY
} hang;
static volatile int seen;

__attribute__((noinline)) static void visit(int starts) {
    seen = starts;
    printf("start %d\n", starts);
}

int main(void) {
    int *starts = pqb_app_place();
    visit(++*starts);
    while (hang) {
        if (hang == IDLY) {
            __asm__ volatile("wfi");
        }
    }
    if (pqb_app_confirm() == PQB_OK && *starts < 3) {
        pqb_app_restart();
    }
    return 0;
}
