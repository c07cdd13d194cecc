#include "host/fleet/release_file.h"

#include <string.h>

#include "host/keys/key_folder.h"
#include "host/signing/verify.h"

static bool describe_bundle_part(const char *name, span bytes, const key_set *roots,
                                 pqb_bundle *bundle, fleet_release *release) {
    if (bundle_verify(name, bytes, roots, bundle) != PQB_OK) {
        return false;
    }
    const bool spare = bundle_signer(bundle, roots) == KEY_ROOT_SPARE;
    release->holds.rank = bundle_rank(bundle->head.epoch, spare);
    release->bundle_counter = bundle->head.counter;
    memcpy(release->bundle_class, bundle->head.product_class, PQB_CLASS_SIZE);
    return bundle_digest(bundle, release->holds.bundle);
}

static bool describe_image_part(const char *name, span file, const key_set *keys, pqb_image *image,
                                fleet_release *release) {
    AUTO_TEXT inner = text_format("%s, by its embedded bundle", name);
    pqb_bundle bundle;
    if (image->bundle_size == 0
            ? image_verify(name, file, keys, image) != PQB_OK
            : !describe_bundle_part(inner, image_bundle(file, image), keys, &bundle, release) ||
                  image_verify_by_bundle(inner, file, &bundle, image) != PQB_OK) {
        return false;
    }
    release->holds.version = version_pack(image->version);
    release->holds.counter = image->counter;
    memcpy(release->signed_class, image->product_class, PQB_CLASS_SIZE);
    return hash_bytes("SHA256", file.data, image->tail_offset, release->holds.image);
}

bool release_describe(const char *name, const char *key_folder, span *file,
                      fleet_release *release) {
    pqb_image image;
    AUTO_KEY_SET keys = {0};
    if (image_peek(name, *file, &image) != PQB_OK ||
        !key_folder_load(key_folder, image.bundle_size != 0 ? KEYS_ROOTS : KEYS_IMAGE, &keys)) {
        return false;
    }
    span bytes;
    pqb_bundle bundle;
    if (pqb_image_is_bundle(&image)
            ? bundle_unwrap(name, *file, &bytes) != PQB_OK ||
                  !describe_bundle_part(name, bytes, &keys, &bundle, release)
            : !describe_image_part(name, *file, &keys, &image, release)) {
        return false;
    }
    memcpy(release->label, file->data + image.tail_offset + 2 * PQB_TLV_HEADER_SIZE,
           PQB_LABEL_SIZE);
    file->size = pqb_image_size(&image) < file->size ? pqb_image_size(&image) : file->size;
    return true;
}

bool release_identify(const char *name, span file, uint8_t digest[DIGEST_SIZE]) {
    pqb_image image;
    pqb_bundle bundle;
    if (image_peek(name, file, &image) != PQB_OK) {
        return false;
    }
    if (!pqb_image_is_bundle(&image)) {
        return image.tail_offset <= file.size
                   ? hash_bytes("SHA256", file.data, image.tail_offset, digest)
                   : refuse(name, PQB_ERR_IMAGE_SIZE) == PQB_OK;
    }
    return bundle_open(name, image_bundle(file, &image), &bundle) == PQB_OK &&
           bundle_digest(&bundle, digest);
}
