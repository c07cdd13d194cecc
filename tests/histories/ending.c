/* What P6 promises in the end, judged by the truth and by the device itself, not by the planner. */
#include "host/fleet/device_search.h"
#include "host/fleet/rejections.h"
#include "host/provision/json_file.h"
#include "tests/histories/world.h"

/* A thief's version is worth nothing. */
static uint32_t worth(const signed_file *image) {
    return image->is.version != STOLEN_VERSION ? image->is.version : 0;
}

/* The promise's own account of a step, which is written apart from the bootloader's rules. */
static bool can_step(const member *device, const position *from, const signed_file *file,
                     position *to) {
    const signed_file *image = file->is.version != 0 ? file : from->image;
    *to = (position){image, file->is.bundle != NO_BUNDLE ? file->is.bundle : from->bundle,
                     image->is.counter};
    const bundle_truth *bundle = &bundles[to->bundle];
    const bool may_fall = bundle->keys != from->image->is.keys && keys_are_known(device) &&
                          (worth(from->image) == 0 || is_in_state(from->image, RELEASE_WITHDRAWN));
    return may_be_offered(device, file) && !world.is_faulty[image->index] &&
           device->with[file->index].interruptions < MAX_STRIKES && to->bundle >= from->bundle &&
           image->is.keys == bundle->keys && image->is.counter >= bundle->counter &&
           (may_fall ||
            (image->is.counter >= from->counter && image->is.version >= from->image->is.version)) &&
           worth(image) >= worth(from->image) && world.server_has[bundle->server];
}

/* Tries every order of every file. */
static uint32_t best_version_in_reach(const member *device) {
    position found[(MAX_RELEASES + 1) * BUNDLE_COUNT];
    found[0] = device->now;
    size_t count = 1;
    uint32_t best = 0;
    for (size_t next = 0; next < count; next++) {
        best = worth(found[next].image) > best ? worth(found[next].image) : best;
        for (size_t i = 0; i <= world.told.count + (size_t)world.bundle; i++) {
            const signed_file *file = i < world.told.count
                                          ? world.told.releases[i].file
                                          : bundle_file((int)(i - world.told.count));
            position to;
            bool is_new = can_step(device, &found[next], file, &to);
            for (size_t k = 0; is_new && k < count; k++) {
                is_new = found[k].image != to.image || found[k].bundle != to.bundle;
            }
            if (is_new) {
                found[count++] = to;
            }
        }
    }
    return best;
}

static bool a_bundle_is_in_reach(const member *device) {
    position to;
    bool found = false;
    for (int bundle = device->now.bundle + 1; bundle <= world.bundle; bundle++) {
        found |= can_step(device, &device->now, bundle_file(bundle), &to);
    }
    return found;
}

/* What a release holds that the device lacks, or NULL. */
static const signed_file *lacked_of(const member *device, const signed_file *file) {
    if (file->is.version > device->now.image->is.version) {
        return file;
    }
    return file->is.bundle > device->now.bundle ? bundle_file(file->is.bundle) : NULL;
}

static bool lacks_something(const member *device) {
    bool lacks = false;
    for (size_t i = 0; i < world.told.count; i++) {
        const signed_file *lacked = lacked_of(device, world.told.releases[i].file);
        lacks |= lacked != NULL && is_meant(device, lacked) &&
                 is_meant_as_such(device, world.told.releases[i].file);
    }
    return lacks;
}

/* A bootloader names other ML-DSA keys by the signature that fails, or by its size. */
static const char *plain_reason(pqb_err reason) {
    const bool is_key = reason == PQB_ERR_IMAGE_HYBRID || reason == PQB_ERR_IMAGE_TLV;
    return obstacle_name(is_key ? PQB_ERR_IMAGE_KEY : reason);
}

static bool is_true_of(member *device, const signed_file *file, const char *stage,
                       const char *why) {
    if (strcmp(stage, "reverted") == 0) {
        return world.is_faulty[file->index] ||
               device->with[file->index].interruptions >= MAX_STRIKES;
    }
    if (strcmp(why, "server-key") == 0) {
        return !world.server_has[1];
    }
    if (strcmp(why, "halted") == 0) {
        return any_release_is_halted();
    }
    const pqb_err verdict = member_try(device, file);
    if (verdict == PQB_OK) {
        return strcmp(why, "image-counter") == 0 && file->is.version != 0 &&
               file->is.counter < device->now.counter;
    }
    /* A fleet that does not know the keys may name another cause, which must hold as well. */
    return strcmp(why, plain_reason(verdict)) == 0 || strcmp(why, obstacle_name(verdict)) == 0 ||
           (!keys_are_known(device) && strcmp(why, "image-counter") == 0);
}

static json_t *row_of(const member *device) {
    device_ref which = {.name = "the device"};
    memcpy(which.id, device->identity.id, sizeof which.id);
    json_t *row = fleet_device_details(&world.operator, & which);
    assert_non_null(row);
    return row;
}

static const char *text_in(const json_t *row, const char *key) {
    const char *text = json_string_value(json_object_get(row, key));
    return text != NULL ? text : "";
}

void check_ending(member *device) {
    AUTO_JSON row = row_of(device);
    const char *stage = text_in(row, "rollout");
    const char *why = text_in(row, "why");
    const json_int_t number = json_integer_value(json_object_get(row, "release"));
    note("device %d ends on %s and bundle %d; release %d is %s %s", (int)(device - world.devices),
         title(device->now.image), device->now.bundle, (int)number, stage, why);
    const bool bundle_is_known =
        device->now.bundle == device->factory.bundle || bundle_is_released(device->now.bundle);
    promise(json_is_true(json_object_get(row, "trusted")) ==
                (image_is_known(device) && bundle_is_known),
            "a device's trust is wrong");
    /* It may pass over a step that would close the way to a release which waits, or is halted. */
    const bool waits = (!world.server_has[1] || any_release_is_halted()) && why[0] != '\0';
    promise(waits || (best_version_in_reach(device) == worth(device->now.image) &&
                      !a_bundle_is_in_reach(device)),
            "a device was left behind");
    if (!lacks_something(device)) {
        sights[SAW_ARRIVED]++;
        return;
    }
    sights[SAW_EXCUSED]++;
    promise(why[0] != '\0', "the fleet gives no reason");
    if (world.broken == NULL) {
        const signed_file *named = world.told.releases[number - 1].file;
        const signed_file *lacked = lacked_of(device, named);
        promise(is_true_of(device, named, stage, why) ||
                    (lacked != NULL && is_true_of(device, lacked, stage, why)),
                "the fleet's reason is not true");
    }
}
