/* A branch and an index on a secret, which Valgrind must find. */
#include "tests/secrets/taint.h"

void taint_run(void) {
    static volatile unsigned char table[256];
    unsigned char secret;
    taint_secret(&secret, sizeof secret);
    if (secret > 100) {
        table[0] = 1;
    }
    table[secret] = table[0];
}
