/* Product classes: the UUIDs that keep one product's images off another. */
#ifndef PQB_HOST_IMAGE_PRODUCT_CLASS_H
#define PQB_HOST_IMAGE_PRODUCT_CLASS_H

#include "lib/format/image.h"

/* Reads a UUID, or makes one of version 5 from a name, as imgtool does. A class's name belongs to
 * its vendor. With a NULL `vendor`, as for a vendor's own name, it belongs to the DNS. */
bool class_parse(const char *text, const char *vendor, uint8_t uuid[PQB_CLASS_SIZE]);

/* All zeros stand for no class. */
bool class_is_set(const uint8_t uuid[PQB_CLASS_SIZE]);

/* The UUID in its usual form, or "none". */
typedef struct {
    char text[37];
} class_text;
class_text class_name(const uint8_t uuid[PQB_CLASS_SIZE]);

#endif
