#include "host/fleet/release_file.h"

#include <string.h>

#include "host/image/keys/key_folder.h"
#include "host/image/verify.h"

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

static void read_label(span file, const pqb_image *image, uint8_t label[PQB_LABEL_SIZE]) {
    memcpy(label, file.data + image->tail_offset + 2 * PQB_TLV_HEADER_SIZE, PQB_LABEL_SIZE);
}

bool release_read_names(const char *name, span file, fleet_release *release) {
    const pqb_source source = pqb_source_memory(file.data, (uint32_t)file.size);
    pqb_image image;
    pqb_image_tail tail;
    pqb_bundle bundle;
    if (image_peek(name, file, &image) != PQB_OK ||
        (!pqb_image_is_bundle(&image) && !image_content_digest(file, &image, release->content))) {
        return false;
    }
    if (image.bundle_size != 0) {
        return bundle_open(name, image_bundle(file, &image), &bundle) == PQB_OK &&
               bundle_keys_name(&bundle, &release->keys);
    }
    const pqb_err result = pqb_image_read_tail(&source, image.tail_offset, &tail);
    if (result != PQB_OK) {
        return refuse(name, result) == PQB_OK;
    }
    memcpy(release->keys.image.ed25519, tail.key_hash, sizeof tail.key_hash);
    return true;
}

bool release_extract(const fleet_release *release, span file, fleet_release *extract,
                     buffer *wrapped) {
    pqb_image image;
    *extract = *release;
    extract->id = -release->id;
    extract->holds = (software){.rank = release->holds.rank};
    extract->damaged = 0;
    memcpy(extract->holds.bundle, release->holds.bundle, DIGEST_SIZE);
    memset(extract->signed_class, 0, sizeof extract->signed_class);
    memset(extract->content, 0, sizeof extract->content);
    if (image_peek("the release", file, &image) != PQB_OK ||
        !bundle_wrap(image_bundle(file, &image), wrapped) ||
        image_peek("its bundle", span_of(wrapped), &image) != PQB_OK) {
        return false;
    }
    read_label(span_of(wrapped), &image, extract->label);
    return true;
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
    read_label(*file, &image, release->label);
    file->size = pqb_image_size(&image) < file->size ? pqb_image_size(&image) : file->size;
    return release_read_names(name, *file, release) &&
           (image.bundle_size != 0 || image_keys_name(&keys, &release->keys.image));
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
