/* Numbers as people type them: "85", "85%", "85 %", "12,5", "1.5e3 uJ". */
#ifndef PQB_HOST_BASE_NUMBER_H
#define PQB_HOST_BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name; /* in any letter case; "u" also matches "µ"; "" matches a bare number */
    double scale;     /* what one of this unit is worth in the result */
} number_unit;

typedef struct {
    const char *expected; /* completes "'x' is not ...", as in "a percentage from 0 to 100" */
    double least;         /* the limits, like `whole`, apply after scaling */
    double most;
    bool whole;
    const number_unit *units; /* ends with an entry that has no name; NULL for a bare number */
} number_kind;

/* Units for a percentage, whose sign may be left out. */
extern const number_unit number_percent[];

/* Reads one number of a kind, or fails with "WHERE: 'TEXT' is not EXPECTED".
 *
 * A point or a comma is the decimal mark, and digits are not grouped. "1,500" is refused as
 * ambiguous if the kind would accept 1500, and for a whole number so is "1.500". */
bool number_read(const char *where, const char *text, const number_kind *kind, double *value);

/* Parses a decimal or 0x number, which may end in K, KiB, M or MiB. Records no failure. */
bool number_parse_u32(const char *text, uint32_t *value);

#endif
