/* What the fuzz targets share. Each defines fuzz_start and fuzz_one. */
#ifndef PQB_TESTS_FUZZ_H
#define PQB_TESTS_FUZZ_H

#include "host/image/container.h"
#include "tests/sim/expect.h"

/* Runs once, before any input. */
void fuzz_start(void);

/* Runs one input, and fails an assertion if a promise is broken. */
void fuzz_one(span *input);

/* Each takes from the front of the input. Past its end, numbers are zero and bytes are fewer. */
uint32_t take_number(span *input, size_t bytes);
uint8_t take_byte(span *input);
span take_bytes(span *input, size_t size);

/* Takes a count, and makes that many edits: each overwrites, inserts, removes or cuts off bytes.
 * An edit lies near one of the `landmarks`, which are offsets, or anywhere. True if any was made.
 */
bool take_edits(span *input, buffer *bytes, const size_t *landmarks, size_t count);

/* Takes a count, and overwrites that many short runs of a structure. */
void take_patches(span *input, void *structure, size_t size);

/* A copy with nothing after it, so that ASan sees a read of one byte too many. */
span exact_copy(span bytes);
void exact_free(span *copy);
#define AUTO_EXACT __attribute__((cleanup(exact_free))) span

/* The path of a file in memory that holds these bytes, until the next call. */
const char *as_file(span bytes);

/* The path of `name` in a folder that lasts as long as the program. The caller frees it. */
char *in_scratch(const char *name);

/* Checks that a failure, and only a failure, left a message that has `name`. Returns `done`. */
bool explained(bool done, const char *name);

#endif
