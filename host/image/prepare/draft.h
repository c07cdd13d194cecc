/* From an input file to a request to sign: finds the payload, and what an image that is already
 * signed passes on to its successor. */
#ifndef PQB_HOST_IMAGE_PREPARE_DRAFT_H
#define PQB_HOST_IMAGE_PREPARE_DRAFT_H

#include "host/image/components.h"
#include "host/image/input/firmware.h"
#include "host/image/sign.h"

typedef struct {
    uint32_t header_size;
    bool header_size_given; /* by the user, and not by the board */
    bool pad_header;
    uint8_t erased;
    uint32_t slot_address;
} draft_options;

/* Start with {0}. The request points into the draft and into its input. */
typedef struct {
    sign_request request;
    bool was_signed; /* the input was an image, so the request has a version */
    bool has_counter;
    bool was_padded;
    bool suits_any_header; /* the payload is not linked to follow one */
    buffer tlvs;           /* any put here beforehand replace the input's of the same type */
    buffer header_space;
    component_list components; /* not in the request until draft_attach_components */
    buffer component_files[PQB_MAX_COMPONENTS];
    buffer payload;
    buffer warnings; /* see host/base/warning.h */
} draft;

void draft_free(draft *self);
#define AUTO_DRAFT __attribute__((cleanup(draft_free))) draft

bool draft_prepare(const char *name, const firmware *input, const draft_options *options,
                   draft *self);

/* Puts the components after the request's payload, which must be final, and lists them. */
void draft_attach_components(draft *self);

#endif
