/* Looks up values in a CBOR map (RFC 8949) that nobody vouches for, in constant memory. */
#ifndef PQB_LIB_FORMAT_CBOR_READER_H
#define PQB_LIB_FORMAT_CBOR_READER_H

#include "lib/format/cbor_writer.h"

enum {
    PQB_CBOR_MAX_DEPTH = 8 /* of containers and tags inside a map's key or value */
};

typedef struct {
    const char *key;    /* text; set by the caller */
    pqb_cbor_type type; /* set by the caller */
    bool found;         /* with that type, and a definite length */
    /* A number or a string's size. One that needs more than 32 bits reads as UINT32_MAX. */
    uint32_t value;
    const uint8_t *bytes; /* a string's content, inside the map */
} pqb_cbor_field;

/* Fills in the fields from a map of definite or indefinite length, and skips its other entries.
 * False if the bytes do not start with such a map, or it is cut short or too deep. */
bool pqb_cbor_read_map(const uint8_t *bytes, uint32_t size, pqb_cbor_field *fields, uint32_t count);

#endif
