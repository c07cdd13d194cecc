/* Stands in for every signature scheme, through the linker's --wrap, so that a harness can sign
 * what the fuzzer makes at no cost. A signature is valid if it starts with NOTARY_MARK and its
 * message was noted, so the fuzzer cannot forge one. Keys are read, and otherwise ignored. */
#ifndef PQB_TESTS_FUZZ_NOTARY_H
#define PQB_TESTS_FUZZ_NOTARY_H

#include "tests/fuzz/support/fuzz.h"

enum {
    NOTARY_MARK = 0x5A
};

/* Notes a message, or with a `hash` such as "SHA256" its digest. So does key_sign. */
void notary_sign(const char *context, const char *hash, span message);

/* The first call keeps what has been noted so far. Each later one forgets all since. */
void notary_rewind(void);

#endif
