/* What g++ calls for static local objects and pure virtual functions, by the Itanium C++ ABI, in
 * a program of one thread. These are weak, so that an application's own take their place. */
#include <stdint.h>

#include "pqboot/app.h"

typedef struct {
    uint8_t done; /* the compiler reads this one itself */
    uint8_t begun;
} guard;

int __cxa_guard_acquire(guard *self);
void __cxa_guard_release(guard *self);
void __cxa_pure_virtual(void);
void __cxa_deleted_virtual(void);

__attribute__((weak)) int __cxa_guard_acquire(guard *self) {
    if (self->done) {
        return 0;
    }
    if (self->begun) {
        pqb_app_fault(); /* its own constructor or an interrupt needs it, and neither can wait */
    }
    self->begun = 1;
    return 1;
}

__attribute__((weak)) void __cxa_guard_release(guard *self) {
    self->done = 1;
}

__attribute__((weak)) void __cxa_pure_virtual(void) {
    pqb_app_fault();
}

__attribute__((weak)) void __cxa_deleted_virtual(void) {
    pqb_app_fault();
}
