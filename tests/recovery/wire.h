/* A client's side of SMP over serial. It shares no code with the device: its CBOR is libcbor's,
 * and its base64 OpenSSL's. Anything that it cannot understand ends the program. */
#ifndef PQB_TESTS_RECOVERY_WIRE_H
#define PQB_TESTS_RECOVERY_WIRE_H

#include <cbor.h>
#include <jansson.h>

#include "host/image/container.h"

typedef struct {
    uint8_t operation; /* with the version's bits */
    uint16_t group;
    uint8_t id;
    uint8_t sequence;
} wire_header;

#define WIRE_ECHO ((wire_header){2, 0, 0, 0})
#define WIRE_RESET ((wire_header){2, 0, 5, 0})
#define WIRE_PARAMETERS ((wire_header){0, 0, 6, 0})
#define WIRE_LIST ((wire_header){0, 1, 0, 0})
#define WIRE_SET_STATE ((wire_header){2, 1, 0, 0})
#define WIRE_UPLOAD ((wire_header){2, 1, 1, 0})
#define WIRE_ERASE ((wire_header){2, 1, 5, 0})

/* Adds an entry to a map, or to a new one of indefinite length if that is NULL. It takes `value`.
 */
cbor_item_t *wire_with(cbor_item_t *map, const char *key, cbor_item_t *value);
/* The body of an upload's request, for up to `size` bytes of a file. */
cbor_item_t *wire_part(span file, size_t offset, size_t size);

/* The layers of a request, from the inside. Each appends to its first argument. */
void wire_message(buffer *message, wire_header header, span body);
void wire_packet(buffer *packet, span message);
void wire_lines(buffer *line, span packet, size_t bytes_per_line);
/* All three. The second takes `body`, which may be NULL for an empty map. */
void wire_raw_request(buffer *line, wire_header header, span body);
void wire_request(buffer *line, wire_header header, cbor_item_t *body);

/* Takes the first response off the line, or gives NULL if none is whole. Byte strings become
 * hexadecimal text. */
json_t *wire_take_response(buffer *line, wire_header *header);

#endif
