#include "host/image/prepare/next_bundle.h"

#include <inttypes.h>
#include <string.h>

#include "host/image/input/firmware.h"
#include "host/image/policy/policy_file.h"
#include "host/image/product_class.h"
#include "host/image/verify.h"
#include "lib/crypto/bytes.h"

static bool find_bundle(const char *path, span file, span *bundle) {
    if (file.size >= 4 && pqb_load_le32(file.data) == PQB_BUNDLE_MAGIC) {
        *bundle = file;
        return true;
    }
    if (!container_has_magic(file)) {
        return FAIL(ERROR_REFUSED, "%s: it is not a bundle, nor an image with one inside", path);
    }
    pqb_image image;
    if (image_peek(path, file, &image) != PQB_OK) {
        return false;
    }
    *bundle = image_bundle(file, &image);
    return bundle->size > 0 ||
           FAIL(ERROR_REFUSED,
                "%s: it is an image with no bundle inside; a device's first bundle is in the "
                "folder that provision made, under bundles/",
                path);
}

bool next_bundle_read_old(const char *path, const key_set *roots, bundle_request *old) {
    AUTO_BUFFER file = {0};
    span bytes;
    pqb_bundle bundle;
    if (!firmware_read_signed(path, &file) || !find_bundle(path, span_of(&file), &bytes) ||
        bundle_verify(path, bytes, roots, &bundle) != PQB_OK) {
        return false;
    }
    *old = (bundle_request){
        .policy = bundle.head.policy,
        .epoch = bundle.head.epoch,
        .counter = bundle.head.counter,
        .spare = bundle_signer(&bundle, roots) == KEY_ROOT_SPARE,
    };
    memcpy(old->product_class, bundle.head.product_class, sizeof old->product_class);
    return true;
}

bool next_bundle_check(const char *old_path, const bundle_request *old,
                       const bundle_request *next) {
    if (next->spare == old->spare && next->epoch <= old->epoch) {
        return FAIL(ERROR_INPUT,
                    "%s: its epoch is %" PRIu32 ", and devices that have it take only a higher one",
                    old_path, old->epoch);
    }
    if (class_is_set(old->product_class) &&
        memcmp(old->product_class, next->product_class, PQB_CLASS_SIZE) != 0) {
        return FAIL(ERROR_INPUT,
                    "%s: its class is %s, and devices that were provisioned with it take no other",
                    old_path, class_name(old->product_class).text);
    }
    return policy_check_correctable(old_path, &next->policy);
}
