#include "host/image/patch/patch.h"

#include <string.h>

#include "host/image/patch/segments.h"
#include "host/image/verify.h"

typedef struct {
    span base;
    buffer *target;
} files;

static pqb_err read_base(void *context, uint32_t offset, uint8_t *out, uint32_t size) {
    memcpy(out, ((const files *)context)->base.data + offset, size);
    return PQB_OK;
}

static pqb_err write_target(void *context, uint32_t offset, const uint8_t *data, uint32_t size) {
    (void)offset;
    buffer_append(((const files *)context)->target, data, size);
    return PQB_OK;
}

pqb_err patch_apply(span base, span patch, buffer *target) {
    files both = {base, target};
    const pqb_patch_io io = {read_base, write_target, &both, (uint32_t)base.size,
                             CONTAINER_MAX_FILE};
    pqb_patcher patcher;
    pqb_patcher_begin(&patcher, &io, 0);
    const pqb_err result = pqb_patcher_add(&patcher, patch.data, (uint32_t)patch.size);
    return result != PQB_OK || pqb_patcher_is_done(&patcher) ? result : PQB_ERR_PATCH_DAMAGED;
}

bool patch_make(span base, span target, buffer *patch) {
    AUTO_BUFFER copies = {0};
    AUTO_BUFFER rebuilt = {0};
    if (target.size == 0 || target.size > CONTAINER_MAX_FILE || base.size > CONTAINER_MAX_FILE) {
        return FAIL(ERROR_INPUT, "a patch joins files of 1 byte to %d MiB",
                    CONTAINER_MAX_FILE >> 20);
    }
    near_copies_find(base, target, &copies);
    return segments_write(base, target, span_of(&copies), patch) &&
           ((patch_apply(base, span_of(patch), &rebuilt) == PQB_OK && rebuilt.size == target.size &&
             memcmp(rebuilt.data, target.data, target.size) == 0) ||
            FAIL(ERROR_INTERNAL, "the patch that was made does not rebuild its image"));
}

/* A device would drop what a damaged file gives, and holds no damaged base. */
static bool read_image(const char *name, span file, pqb_image *image) {
    container parts;
    return image_peek(name, file, image) == PQB_OK &&
           (!pqb_image_is_bundle(image) ||
            FAIL(ERROR_INPUT, "%s: it is a bundle, and patches join images", name)) &&
           container_parse(name, file, ERROR_REFUSED, &parts) == PQB_OK &&
           (pqb_image_size(image) <= file.size || refuse(name, PQB_ERR_IMAGE_SIZE) == PQB_OK) &&
           (container_hash_matches(&parts) || refuse(name, PQB_ERR_IMAGE_DIGEST) == PQB_OK);
}

bool patch_make_for_images(const char *base_name, span base, const char *target_name, span target,
                           buffer *patch) {
    pqb_image from = {0};
    pqb_image to;
    return (base_name == NULL || read_image(base_name, base, &from)) &&
           read_image(target_name, target, &to) &&
           patch_make((span){base.data, from.prefix_size}, (span){target.data, pqb_image_size(&to)},
                      patch);
}
