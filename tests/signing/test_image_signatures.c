/* The signing library: what it signs verifies, and nothing else does. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "host/image/keys/signer.h"
#include "host/image/padding.h"
#include "host/image/policy/policy_file.h"
#include "host/image/product_class.h"
#include "host/image/sign.h"
#include "host/image/verify.h"
#include "lib/crypto/bytes.h"

enum {
    BUNDLE_COUNTER = 5
};

static key_set keys;
static buffer bundle_bytes; /* signed by the spare, for the class {1} and BUNDLE_COUNTER */

static const sign_request small = {
    .payload = {(const uint8_t *)"a small payload", 15},
    .version = {1, 2, 3, 4},
    .counter = BUNDLE_COUNTER,
    .header_size = 64,
    .product_class = {1},
};

static int make_keys(void **state) {
    (void)state;
    bundle_request request = {
        .epoch = 3, .counter = BUNDLE_COUNTER, .product_class = {1}, .spare = true};
    const bool done = key_set_generate(&keys, KEYS_ROOTS | KEYS_IMAGE | KEYS_SERVER,
                                       PQB_SLHDSA_128S, PQB_MLDSA_44) &&
                      policy_load("paper", &request.policy) &&
                      bundle_make(&keys, &request, &bundle_bytes);
    return done ? 0 : -1;
}

static int free_keys(void **state) {
    (void)state;
    key_set_free(&keys);
    buffer_free(&bundle_bytes);
    return 0;
}

static buffer sign(const sign_request *request) {
    buffer file = {0};
    assert_true(image_sign("image", &keys, request, &file));
    assert_int_equal(file.size, image_signed_size(&keys, request));
    return file;
}

/* Passes a result on, having checked that a refusal, and only that, left a message. */
static pqb_err reported(pqb_err result) {
    assert_int_equal(error_recorded(), result == PQB_OK ? ERROR_NONE : ERROR_REFUSED);
    error_clear();
    return result;
}

static pqb_err verify(const buffer *file) {
    pqb_image image;
    return reported(image_verify("image", span_of(file), &keys, &image));
}

/* What someone who can forge Ed25519 does: other protected TLVs, under a valid classical tail. */
static pqb_err verify_forged(const buffer *file, span tlvs) {
    container parts;
    assert_int_equal(container_parse("image", span_of(file), ERROR_INPUT, &parts), PQB_OK);
    AUTO_BUFFER forged = {0};
    buffer_append(&forged, file->data, parts.header.size + parts.payload.size);
    pqb_store_le16(forged.data + 10, (uint16_t)(tlvs.size + PQB_TLV_HEADER_SIZE));
    tlv_append_header(&forged, PQB_AREA_PROTECTED, tlvs.size + PQB_TLV_HEADER_SIZE);
    buffer_append(&forged, tlvs.data, tlvs.size);
    uint8_t digest[32];
    assert_true(hash_bytes("SHA256", forged.data, forged.size, digest));
    tlv_append_header(&forged, PQB_AREA_UNPROTECTED, PQB_IMAGE_TAIL_SIZE);
    tlv_append(&forged, PQB_TLV_SHA256, digest, sizeof digest);
    buffer_append(&forged, parts.unprotected_tlvs.data + 36, 36 + PQB_TLV_HEADER_SIZE);
    assert_true(
        signer_sign(&keys, KEY_ED25519, &(key_message){"", digest, sizeof digest}, &forged));
    return verify(&forged);
}

/* Rebuilds the protected area from letters: (n)umber, (c)lass, (h)ybrid, (p)qc and an e(x)tra.
 * A capital letter is that TLV with its first byte changed. */
static pqb_err verify_arranged(const char *letters) {
    static const char names[] = "nchpx";
    static const uint16_t types[] = {PQB_TLV_COUNTER, PQB_TLV_CLASS, PQB_TLV_HYBRID, PQB_TLV_PQC,
                                     0xA0};
    AUTO_BUFFER file = sign(&small);
    container parts;
    assert_int_equal(container_parse("image", span_of(&file), ERROR_INPUT, &parts), PQB_OK);
    AUTO_BUFFER tlvs = {0};
    for (const char *letter = letters; *letter != '\0'; letter++) {
        const uint16_t type = types[strchr(names, *letter | 0x20) - names];
        tlv item;
        const span value = tlv_find(parts.protected_tlvs, type, &item) ? item.value : small.payload;
        tlv_append(&tlvs, type, value.data, value.size);
        tlvs.data[tlvs.size - value.size] ^= *letter < 'a' ? 1 : 0;
    }
    return verify_forged(&file, span_of(&tlvs));
}

static void a_signed_image_verifies_and_keeps_its_claims(void **state) {
    (void)state;
    AUTO_BUFFER file = sign(&small);
    pqb_image image;
    assert_int_equal(image_verify("image", span_of(&file), &keys, &image), PQB_OK);
    assert_memory_equal(&image.version, &small.version, sizeof image.version);
    assert_int_equal(image.counter, small.counter);
    assert_memory_equal(image.product_class, small.product_class, PQB_CLASS_SIZE);
    assert_memory_equal(file.data + small.header_size, small.payload.data, small.payload.size);
}

static void every_changed_byte_is_refused(void **state) {
    (void)state;
    AUTO_BUFFER file = sign(&small);
    for (size_t i = 0; i < file.size; i++) {
        const uint8_t changes[] = {(uint8_t)(1U << i % 8), 0xFF};
        for (size_t k = 0; k < sizeof changes; k++) {
            file.data[i] ^= changes[k];
            assert_int_not_equal(verify(&file), PQB_OK);
            file.data[i] ^= changes[k];
        }
    }
    assert_int_equal(verify(&file), PQB_OK);
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    AUTO_BUFFER file = sign(&small);
    for (size_t size = 0; size < file.size; size++) {
        AUTO_BUFFER part = {0};
        buffer_append(&part, file.data, size);
        assert_int_equal(verify(&part), PQB_ERR_IMAGE_SIZE);
    }
}

static void forging_ed25519_is_not_enough(void **state) {
    (void)state;
    assert_int_equal(verify_arranged("nchp"), PQB_OK);
    assert_int_equal(verify_arranged("ncHp"), PQB_ERR_IMAGE_HYBRID);
    assert_int_equal(verify_arranged("nchP"), PQB_ERR_IMAGE_PQC);
    assert_int_equal(verify_arranged("Nchp"), PQB_ERR_IMAGE_HYBRID);
}

static void stripped_reordered_repeated_and_trailing_tlvs_are_refused(void **state) {
    (void)state;
    static const char *const arrangements[] = {"",      "nc",    "nch",   "ncp",   "chp",
                                               "ncph",  "cnhp",  "nhpc",  "nnchp", "nchhp",
                                               "nchpp", "nchpx", "nchxp", "ncxhp"};
    for (size_t i = 0; i < sizeof arrangements / sizeof arrangements[0]; i++) {
        assert_int_not_equal(verify_arranged(arrangements[i]), PQB_OK);
    }
}

static void only_padding_may_follow_an_image(void **state) {
    (void)state;
    static const padding forms[] = {
        {0xFF, 0, false, false}, {0xFF, 8, true, false}, {0x00, 32, true, true}};
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        AUTO_BUFFER file = sign(&small);
        const size_t end = file.size;
        padding_append(&file, &forms[i], 128);
        assert_int_equal(verify(&file), PQB_OK);
        for (size_t offset = end; offset < file.size; offset++) {
            file.data[offset] ^= 0x40;
            assert_int_equal(verify(&file), PQB_ERR_IMAGE_TLV);
            file.data[offset] ^= 0x40;
        }
    }
}

static void tlvs_that_a_device_would_refuse_are_not_signed(void **state) {
    (void)state;
    static const uint8_t cases[][8] = {
        {0xA0, 0, 0, 0, 0, 0, 0, 0},   /* the second is empty and of type 0, like erased flash */
        {0x50, 0, 4, 0, 1, 0, 0, 0},   /* a second counter */
        {0xA0, 4, 4, 0, 1, 2, 3, 4},   /* a signature */
        {0xA0, 0, 200, 0, 1, 2, 3, 4}, /* longer than its bytes */
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        sign_request request = small;
        AUTO_BUFFER file = {0};
        request.other_tlvs = (span){cases[i], sizeof cases[i]};
        assert_false(image_sign("image", &keys, &request, &file));
        assert_int_equal(error_recorded(), ERROR_INPUT);
        error_clear();
    }
}

static void the_device_accepts_the_hosts_bundle(void **state) {
    (void)state;
    pqb_bundle bundle;
    pqb_root_key roots[PQB_ROOT_COUNT];
    uint8_t on_host[32];
    uint8_t on_device[32];
    uint32_t rank = 0;
    assert_int_equal(bundle_verify("bundle", span_of(&bundle_bytes), &keys, &bundle), PQB_OK);
    assert_true(key_set_roots(&keys, roots) && bundle_digest(&bundle, on_host));
    assert_int_equal(pqb_bundle_verify(&bundle, roots, on_device, &rank), PQB_OK);
    assert_int_equal(rank, 0x80000003);
    assert_memory_equal(on_host, on_device, sizeof on_host);
}

static void a_change_to_any_part_of_a_bundle_is_refused(void **state) {
    (void)state;
    pqb_bundle bundle;
    for (size_t i = 0; i < bundle_bytes.size; i += i < sizeof bundle.head ? 3 : 499) {
        bundle_bytes.data[i] ^= 1;
        assert_int_not_equal(
            reported(bundle_verify("bundle", span_of(&bundle_bytes), &keys, &bundle)), PQB_OK);
        bundle_bytes.data[i] ^= 1;
    }
    const span longer = {bundle_bytes.data, bundle_bytes.size + 1};
    assert_int_equal(reported(bundle_verify("bundle", longer, &keys, &bundle)),
                     PQB_ERR_BUNDLE_FORMAT);
    const key_set no_spare = {.key = {[KEY_ROOT] = keys.key[KEY_ROOT]}};
    assert_int_equal(reported(bundle_verify("bundle", span_of(&bundle_bytes), &no_spare, &bundle)),
                     PQB_ERR_BUNDLE_ROOT);
}

static void a_bundle_comes_out_of_its_container(void **state) {
    (void)state;
    AUTO_BUFFER file = {0};
    span bundle;
    assert_true(bundle_wrap(span_of(&bundle_bytes), &file));
    assert_int_equal(file.size, 32 + 8 + bundle_bytes.size + 40);
    assert_int_equal(bundle_unwrap("bundle", span_of(&file), &bundle), PQB_OK);
    assert_int_equal(bundle.size, bundle_bytes.size);
    assert_memory_equal(bundle.data, bundle_bytes.data, bundle.size);
    assert_int_equal(verify(&file), PQB_ERR_IMAGE_EMPTY);
    file.data[20] ^= 1;
    assert_int_equal(reported(bundle_unwrap("bundle", span_of(&file), &bundle)),
                     PQB_ERR_IMAGE_DIGEST);
}

static pqb_err admit(uint8_t class_byte, uint32_t counter) {
    sign_request request = small;
    request.product_class[0] = class_byte;
    request.counter = counter;
    AUTO_BUFFER file = sign(&request);
    pqb_bundle bundle;
    pqb_image image;
    assert_int_equal(bundle_open("bundle", span_of(&bundle_bytes), &bundle), PQB_OK);
    return reported(image_verify_by_bundle("image", span_of(&file), &bundle, &image));
}

static void a_bundle_gates_class_and_counter(void **state) {
    (void)state;
    assert_int_equal(admit(1, BUNDLE_COUNTER), PQB_OK);
    assert_int_equal(admit(1, BUNDLE_COUNTER - 1), PQB_ERR_IMAGE_COUNTER);
    assert_int_equal(admit(2, BUNDLE_COUNTER), PQB_ERR_IMAGE_CLASS);
    assert_int_equal(admit(0, BUNDLE_COUNTER), PQB_ERR_IMAGE_CLASS);
}

/* The example of RFC 9562, appendix A.4. */
static void a_class_name_becomes_a_version_5_uuid(void **state) {
    (void)state;
    uint8_t uuid[PQB_CLASS_SIZE];
    assert_true(class_parse("www.example.com", NULL, uuid));
    assert_string_equal(class_name(uuid).text, "2ed6657d-e927-568b-95e1-2665a8aea6a2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signed_image_verifies_and_keeps_its_claims),
        cmocka_unit_test(every_changed_byte_is_refused),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(forging_ed25519_is_not_enough),
        cmocka_unit_test(stripped_reordered_repeated_and_trailing_tlvs_are_refused),
        cmocka_unit_test(only_padding_may_follow_an_image),
        cmocka_unit_test(tlvs_that_a_device_would_refuse_are_not_signed),
        cmocka_unit_test(the_device_accepts_the_hosts_bundle),
        cmocka_unit_test(a_change_to_any_part_of_a_bundle_is_refused),
        cmocka_unit_test(a_bundle_comes_out_of_its_container),
        cmocka_unit_test(a_bundle_gates_class_and_counter),
        cmocka_unit_test(a_class_name_becomes_a_version_5_uuid),
    };
    return cmocka_run_group_tests(tests, make_keys, free_keys);
}
