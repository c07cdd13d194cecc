#include "host/image/padding.h"

#include <string.h>

#include "lib/format/trailer.h"
#include "pqboot/port/port.h"

static void put_mark(buffer *out, pqb_mark mark, uint32_t alignment) {
    const pqb_mark_image image = pqb_trailer_mark(mark, alignment);
    memcpy(out->data + out->size - image.from_end, image.bytes, image.size);
}

static bool has_mark(span rest, pqb_mark mark, uint32_t alignment) {
    const pqb_mark_image image = pqb_trailer_mark(mark, alignment);
    return rest.size >= image.from_end &&
           memcmp(rest.data + rest.size - image.from_end, image.bytes, image.size) == 0;
}

void padding_append(buffer *out, const padding *form, size_t size) {
    buffer_extend(out, form->erased, size);
    if (form->alignment != 0) {
        put_mark(out, PQB_MARK_MAGIC, form->alignment);
    }
    if (form->image_ok) {
        put_mark(out, PQB_MARK_IMAGE_OK, form->alignment);
    }
    if (form->copy_done) {
        put_mark(out, PQB_MARK_COPY_DONE, form->alignment);
    }
}

static bool is_exactly(span rest, const padding *form) {
    AUTO_BUFFER expected = {0};
    padding_append(&expected, form, rest.size);
    return memcmp(expected.data, rest.data, rest.size) == 0;
}

bool padding_recognise(span rest, padding *form) {
    *form = (padding){0};
    for (uint32_t alignment = 8; alignment <= PQB_MAX_WRITE_UNIT; alignment *= 2) {
        if (has_mark(rest, PQB_MARK_MAGIC, alignment)) {
            form->alignment = alignment;
            form->image_ok = has_mark(rest, PQB_MARK_IMAGE_OK, alignment);
            form->copy_done = has_mark(rest, PQB_MARK_COPY_DONE, alignment);
        }
    }
    if (is_exactly(rest, form)) {
        return true;
    }
    form->erased = 0xFF;
    return is_exactly(rest, form);
}

pqb_err padding_check(const char *name, span rest) {
    padding form;
    if (padding_recognise(rest, &form)) {
        return PQB_OK;
    }
    return REFUSE(PQB_ERR_IMAGE_TLV,
                  "%s: %zu trailing bytes follow the image, and are not erased padding and "
                  "trailer marks",
                  name, rest.size);
}
