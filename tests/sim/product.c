/* RAND_set_rand_method is the one short way to seed key generation and hedged signing alike. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "tests/sim/product.h"

#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>

#include "host/image/bundle.h"
#include "host/image/policy/policy_file.h"
#include "host/image/sign.h"
#include "lib/format/components.h"
#include "lib/format/wake_program.h"
#include "tests/sim/expect.h"
#include "tests/sim/nor.h"

enum {
    GENERATIONS = 2,
    MAX_FILES = 64,
    HEADER_SIZE = 64,
    USUAL_PAYLOAD = 256,
};

static uint64_t seed;

static int seeded_bytes(unsigned char *out, int size) {
    for (int i = 0; i < size; i++) {
        out[i] = (uint8_t)nor_random(&seed);
    }
    return 1;
}

const key_set *product_keys(uint32_t generation) {
    static const RAND_METHOD seeded = {.bytes = seeded_bytes};
    static key_set sets[GENERATIONS];
    if (sets[0].key[KEY_ROOT] == NULL) {
        assert_true(RAND_set_rand_method(&seeded));
        assert_true(key_set_generate(&sets[0], KEYS_ROOTS | KEYS_IMAGE | KEYS_SERVER,
                                     PQB_SLHDSA_128S, PQB_MLDSA_44));
        assert_true(
            key_set_generate(&sets[1], KEYS_IMAGE | KEYS_SERVER, PQB_SLHDSA_128S, PQB_MLDSA_65));
        sets[1].key[KEY_ROOT] = sets[0].key[KEY_ROOT];
        sets[1].key[KEY_ROOT_SPARE] = sets[0].key[KEY_ROOT_SPARE];
        sets[1].private_keys |= KEYS_ROOTS;
    }
    assert_true(generation < GENERATIONS);
    return &sets[generation];
}

/* The file that was made from a spec, which has no padding; or a new, empty one. */
static buffer *file_of(const char *kind, const void *spec, size_t size) {
    static struct {
        buffer name;
        buffer bytes;
    } files[MAX_FILES];
    AUTO_BUFFER name = {0};
    buffer_append(&name, kind, strlen(kind));
    buffer_append(&name, spec, size);
    for (size_t i = 0; i < MAX_FILES; i++) {
        if (files[i].name.size == 0) {
            buffer_append(&files[i].name, name.data, name.size);
        }
        if (files[i].name.size == name.size &&
            memcmp(files[i].name.data, name.data, name.size) == 0) {
            return &files[i].bytes;
        }
    }
    abort();
}

span product_bundle(bundle_spec spec) {
    buffer *file = file_of("bundle", &spec, sizeof spec);
    if (file->size == 0) {
        bundle_request request = {.epoch = spec.epoch,
                                  .counter = spec.counter,
                                  .product_class = {(uint8_t)spec.product_class},
                                  .spare = spec.spare != 0};
        assert_true(policy_load(spec.paper ? "paper" : "default", &request.policy));
        assert_true(bundle_make(product_keys(spec.keys), &request, file));
    }
    return span_of(file);
}

span product_bundle_file(bundle_spec spec) {
    buffer *file = file_of("wrapped", &spec, sizeof spec);
    if (file->size == 0) {
        assert_true(bundle_wrap(product_bundle(spec), file));
    }
    return span_of(file);
}

/* Puts a wake program in the middle of a payload, and gives the TLV that lists it. */
static void add_wake_program(buffer *payload, uint32_t size, buffer *tlvs) {
    const uint32_t start = (uint32_t)payload->size / 32 * PQB_COMPONENT_ALIGNMENT;
    const uint32_t header[] = {PQB_WAKE_MAGIC, PRODUCT_WAKE_ADDRESS, PQB_WAKE_MAX_SIZE, 32};
    const pqb_component_entry entry = {PQB_COMPONENT_WAKE, HEADER_SIZE + start, size};
    uint8_t listed[PQB_COMPONENT_ENTRY_SIZE];
    memset(payload->data + start, 'w', size);
    memcpy(payload->data + start, header, sizeof header);
    pqb_component_encode(listed, &entry);
    tlv_append(tlvs, PQB_TLV_COMPONENTS, listed, sizeof listed);
}

span product_image(image_spec spec) {
    buffer *file = file_of("image", &spec, sizeof spec);
    if (file->size == 0) {
        const key_set *keys = product_keys(spec.keys);
        const uint32_t size = spec.payload_size != 0 ? spec.payload_size : USUAL_PAYLOAD;
        AUTO_BUFFER payload = {0};
        seeded_bytes(buffer_extend(&payload, 0, size), (int)size);
        AUTO_BUFFER tlvs = {0};
        if (spec.wake_size != 0) {
            add_wake_program(&payload, spec.wake_size, &tlvs);
        }
        const sign_request request = {
            .other_tlvs = span_of(&tlvs),
            .payload = span_of(&payload),
            .version = {.major = (uint8_t)spec.version, .build = spec.build},
            .counter = spec.counter,
            .header_size = HEADER_SIZE,
            .product_class = {(uint8_t)spec.product_class},
            .bundle = spec.bundle};
        assert_true(image_sign("image", keys, &request, file));
    }
    return span_of(file);
}
