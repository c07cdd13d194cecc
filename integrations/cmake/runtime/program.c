/* What C and C++ expect to happen around main. The start-up calls this once RAM is ready.
 * A linker script of the application's own may lack these symbols, which are then zero. */
#include <stddef.h>

#define OPTIONAL __attribute__((weak))

typedef void (*const hook)(void);
extern OPTIONAL hook __preinit_array_start[], __preinit_array_end[];
extern OPTIONAL hook __init_array_start[], __init_array_end[];
extern OPTIONAL hook __fini_array_start[], __fini_array_end[];
extern OPTIONAL char __tls_base[];

/* The C library has this if the program uses atexit, as C++ does for its static objects. */
OPTIONAL void __call_exitprocs(int status, void *module);

/* The library's build renames this to main. */
int pqb_application_main(int count, char **arguments);
void pqb_run_program(void);

/* These mark the initialised variables' ends for app_sections.ld. */
__attribute__((section(".pqb_data_start"), used)) static char first_byte;
__attribute__((section(".pqb_data_end"), used)) static char last_byte;

static void run_each(hook *first, hook *end) {
    for (; first != end; first++) {
        (*first)();
    }
}

void pqb_run_program(void) {
    __asm__ volatile("mv tp, %0" : : "r"(__tls_base) : "memory");
    run_each(__preinit_array_start, __preinit_array_end);
    run_each(__init_array_start, __init_array_end);

    char *no_arguments[] = {NULL};
    const int status = pqb_application_main(0, no_arguments);

    if (__call_exitprocs != NULL) {
        __call_exitprocs(status, NULL);
    }
    for (hook *last = __fini_array_end; last != __fini_array_start; last--) {
        last[-1]();
    }
}
