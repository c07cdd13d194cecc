/* What may follow an image in its file: erased flash, ending in MCUboot's trailer marks. */
#ifndef PQB_HOST_IMAGE_PADDING_H
#define PQB_HOST_IMAGE_PADDING_H

#include "host/image/container.h"

typedef struct {
    uint8_t erased;
    uint32_t alignment; /* of the marks; 0 if there is no trailer magic */
    bool image_ok;
    bool copy_done;
} padding;

/* Appends `size` bytes of padding, which must be enough for the marks. */
void padding_append(buffer *out, const padding *form, size_t size);

/* Finds the marks in the bytes after an image. False if there is anything but padding. */
bool padding_recognise(span rest, padding *form);

/* The same as a check of the file `name`. */
pqb_err padding_check(const char *name, span rest);

#endif
