#include "host/lab/stand_in.h"

#include <string.h>
#include <sys/param.h>

#include "host/base/file.h"
#include "host/image/board/description.h"
#include "host/image/components.h"
#include "host/image/input/firmware.h"
#include "host/image/sign.h"
#include "host/image/verify.h"
#include "lib/format/wake_program.h"

static bool read_program(const board *target, const char *program, buffer *out) {
    AUTO_TEXT name = text_format("boards/%s/%s.bin", target->name, program);
    AUTO_TEXT path = file_shipped(name);
    return file_read(path, CONTAINER_MAX_FILE, out);
}

static const char *sleeper_of(const lab_firmware *sizes) {
    return sizes->wake_size != 0 ? "lab-sleeper" : "hello";
}

static bool take_policy(const char *path, span bundle, pqb_policy *policy) {
    pqb_bundle opened;
    if (bundle_open(path, bundle, &opened) != PQB_OK) {
        return false;
    }
    *policy = opened.head.policy;
    return true;
}

/* A product's programs may be a little smaller than those that stand in for them. */
static bool grow_to_fit(lab_firmware *sizes) {
    board target;
    AUTO_BUFFER application = {0};
    AUTO_BUFFER wake = {0};
    if (!board_load(NULL, &target) || !read_program(&target, sleeper_of(sizes), &application) ||
        (sizes->wake_size != 0 && !read_program(&target, "lab-wake", &wake))) {
        return false;
    }
    sizes->size = MAX(sizes->size, (uint32_t)application.size);
    sizes->wake_size = MAX(sizes->wake_size, (uint32_t)wake.size);
    return true;
}

bool stand_in_for_image(const char *path, lab_firmware *sizes, pqb_policy *policy) {
    AUTO_BUFFER file = {0};
    container parts;
    component_list list = {0};
    tlv hybrid;
    tlv bundle;
    if (!firmware_read_signed(path, &file) ||
        container_parse(path, span_of(&file), ERROR_INPUT, &parts) != PQB_OK) {
        return false;
    }
    if (!tlv_find(parts.protected_tlvs, PQB_TLV_HYBRID, &hybrid) || !components_of(&parts, &list)) {
        return FAIL(ERROR_INPUT, "%s: it is not an image from 'pqboot sign'", path);
    }
    const component *wake = components_find(&list, PQB_COMPONENT_WAKE);
    const bool has_bundle = tlv_find(parts.protected_tlvs, PQB_TLV_BUNDLE, &bundle);
    sizes->wake_size = wake != NULL ? (uint32_t)wake->bytes.size : 0;
    /* Every boot reads a bundle that the image carries, as it does the payload. */
    sizes->size =
        (uint32_t)(parts.payload.size + (has_bundle ? bundle.value.size : 0)) - sizes->wake_size;
    sizes->mldsa65 = hybrid.value.size != pqb_mldsa_signature_size(PQB_MLDSA_44);
    return (!has_bundle || take_policy(path, bundle.value, policy)) && grow_to_fit(sizes);
}

/* With Marsaglia's xorshift32, so that it looks like no erased flash, and does not compress. */
static void pad(buffer *bytes, size_t size, uint32_t state) {
    const size_t count = size - MIN(size, bytes->size);
    uint8_t *added = buffer_extend(bytes, 0, count);
    for (size_t i = 0; i < count; i++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        added[i] = (uint8_t)state;
    }
}

static bool add_wake_program(const board *target, uint32_t size, buffer *payload, buffer *tlvs) {
    AUTO_BUFFER program = {0};
    component_list list = {0};
    pqb_wake_header header;
    if (!read_program(target, "lab-wake", &program)) {
        return false;
    }
    if (program.size < PQB_WAKE_HEADER_SIZE || !pqb_wake_header_read(program.data, &header)) {
        return FAIL(ERROR_INPUT, "lab-wake.bin of %s is damaged", target->name);
    }
    if (size < program.size || size > header.capacity) {
        return FAIL(ERROR_INPUT, "the wake program's size %u is not from %zu to %u bytes", size,
                    program.size, header.capacity);
    }
    pad(&program, size, 2);
    if (!components_put(&list, PQB_COMPONENT_WAKE, span_of(&program))) {
        return false;
    }
    components_append(&list, target->header_size, payload, tlvs);
    return true;
}

/* The program is at its start, and the padding after it. */
static void make_application(const stand_in *build, buffer *payload) {
    const size_t program_size = payload->size;
    AUTO_BUFFER fix = {0};
    pad(payload, build->firmware.size, 1);
    const size_t padding = payload->size - program_size;
    pad(&fix, MIN(build->fix_size, padding), 3);
    if (fix.size != 0) {
        memcpy(payload->data + program_size + (padding - fix.size) / 2, fix.data, fix.size);
    }
}

bool stand_in_sign(const board *target, const key_set *keys, const stand_in *build, buffer *image) {
    const lab_firmware *sizes = &build->firmware;
    const pqb_version version = {.major = 1, .revision = build->fix_size != 0};
    sign_request request = {.version = version,
                            .counter = counter_of_version(version),
                            .header_size = target->header_size};
    AUTO_BUFFER payload = {0};
    AUTO_BUFFER tlvs = {0};
    if (!read_program(target, build->program != NULL ? build->program : sleeper_of(sizes),
                      &payload)) {
        return false;
    }
    const size_t wake_room =
        sizes->wake_size != 0
            ? MIN(sizes->wake_size, (uint32_t)PQB_WAKE_MAX_SIZE) + 2 * PQB_COMPONENT_ENTRY_SIZE
            : 0;
    const size_t most =
        pqb_layout_capacity(&target->layout) - image_signed_size(keys, &request) - wake_room;
    if ((build->program == NULL && sizes->size < payload.size) || sizes->size > most) {
        return FAIL(ERROR_INPUT,
                    "the image size %u is not from %zu to %zu bytes, which %s can boot",
                    sizes->size, payload.size, most, target->name);
    }
    make_application(build, &payload);
    if (sizes->wake_size != 0 && !add_wake_program(target, sizes->wake_size, &payload, &tlvs)) {
        return false;
    }
    request.payload = span_of(&payload);
    request.other_tlvs = span_of(&tlvs);
    return image_sign("the image", keys, &request, image);
}
