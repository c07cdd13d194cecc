/* Intel HEX, in any encoding and line ending that text_decode takes. */
#ifndef PQB_HOST_IMAGE_INPUT_INTEL_HEX_H
#define PQB_HOST_IMAGE_INPUT_INTEL_HEX_H

#include "host/image/input/segments.h"

/* Whether the file is text that reaches a record. A damaged one must not pass for a binary. */
bool intel_hex_recognise(const buffer *file);

bool intel_hex_parse(const buffer *file, segment_list *list);

/* Appends the text that loads `bytes` at `address`. */
void intel_hex_encode(const buffer *bytes, uint32_t address, buffer *text);

#endif
