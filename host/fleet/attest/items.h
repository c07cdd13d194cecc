/* Takes CBOR items off the front of a byte string, with libcbor's streaming decoder. Its tree
 * decoder would allocate whatever an array claims to hold, and the input is a stranger's. */
#ifndef PQB_HOST_FLEET_ATTEST_ITEMS_H
#define PQB_HOST_FLEET_ATTEST_ITEMS_H

#include "host/image/container.h"
#include "lib/format/cbor_writer.h"

/* Each is false unless the next item has that type and a definite length. */

/* An unsigned number, a negative one's -1 - n, or the count of an array or a map. */
bool item_number(span *rest, pqb_cbor_type type, uint64_t most, uint64_t *number);
bool item_is(span *rest, pqb_cbor_type type, uint64_t number);

/* A byte string or a text string, which points into the input. */
bool item_string(span *rest, pqb_cbor_type type, span *string);

#endif
