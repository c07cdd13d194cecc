/* Alone in this file, so that a program's own definition replaces it at link time. */
#include "lib/crypto/declassify.h"

void pqb_declassify(void *bytes, size_t size) {
    (void)bytes;
    (void)size;
}
