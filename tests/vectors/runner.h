/* The vector runner: `vector_runner KIND FILE` checks every record of FILE, on the host and on the
 * emulated RV32 core. It fails on any mismatch, and if there are no records.
 *
 * A record is lines of `name = hex`, and ends with `result = pass` or `result = fail`. Lines that
 * are empty or start with # are skipped.
 *
 * To add an algorithm, add these files to this folder. They are found by their names.
 *   check_NAME.c     a VECTOR_KIND for each kind of record; portable C, built for both cores
 *   generate_NAME.c  optionally, a VECTOR_GENERATOR of seeded records: see generator.h
 *   NAME.cmake       pqb_vector_files(KIND FILE...) for published files, named without .txt, and
 *                    pqb_differential_test(KIND) for a generator
 * The tests are then called vectors.FILE.CORE and differential.KIND.CORE. If NIST or Wycheproof has
 * vectors for it, list them in published.txt, and name their fields in acvp.jq or wycheproof.jq. */
#ifndef PQB_TESTS_VECTORS_RUNNER_H
#define PQB_TESTS_VECTORS_RUNNER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/crypto/source.h"

/* An allocation of exactly `size` bytes, so that the sanitizer sees a read past the end. */
typedef struct {
    uint8_t *data;
    uint32_t size;
} vector_bytes;

/* Declares that check(parameter) tests the current record of this kind:
 *     VECTOR_KIND(ml_dsa_44, "ml-dsa-44", check_signature, PQB_MLDSA_44) */
#define VECTOR_KIND(identifier, name, check, parameter)                                            \
    __attribute__((constructor)) static void register_##identifier(void) {                         \
        vector_register(name, check, parameter);                                                   \
    }
void vector_register(const char *name, void (*check)(int parameter), int parameter);

/* A field of the current record. The run fails if it is missing, or not of the size asked for. */
vector_bytes vector_field(const char *name);
const uint8_t *vector_sized_field(const char *name, uint32_t size);
bool vector_has_field(const char *name);

/* Reports whether one way of running the record passed, which must agree with its `result`.
 * A check calls one of these at least once. */
void vector_outcome(const char *way, bool passed);
/* The outcome is whether `actual` starts with the bytes of the field. */
void vector_compare(const char *way, const char *field, const void *actual);

/* Memory that lasts until the end of the record. */
void *vector_allocate(size_t size);

/* A copy that starts `offset` bytes past an aligned address. */
vector_bytes vector_shifted(vector_bytes bytes, uint32_t offset);

/* A source that is not mapped, and is read through its callback. */
pqb_source vector_unmapped(vector_bytes bytes);

/* Gives `bytes` to `update` in pieces. Each way, from 0 to VECTOR_WAYS - 1, has its own alignment
 * and its own seeded cuts, among them empty pieces. */
enum {
    VECTOR_WAYS = 5
};
void vector_feed(vector_bytes bytes, uint32_t way,
                 void (*update)(void *state, const void *data, size_t size), void *state);

#endif
