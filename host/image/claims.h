/* What an image says of itself, as users type it: imgtool's forms. */
#ifndef PQB_HOST_IMAGE_CLAIMS_H
#define PQB_HOST_IMAGE_CLAIMS_H

#include "host/image/container.h"

/* "MAJOR.MINOR.REVISION+BUILD", where the later parts may be left out. */
bool version_parse(const char *text, pqb_version *version);

/* Appends a vendor's TLV to `tlvs`. The value is hexadecimal after "0x", and otherwise text. */
bool custom_tlv_parse(const char *tag, const char *value, buffer *tlvs);

#endif
