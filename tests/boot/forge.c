#include "tests/boot/forge.h"

#include <string.h>

#include "host/image/keys/signer.h"
#include "lib/crypto/bytes.h"

void forge_classical(buffer *image) {
    uint8_t *digest = image->data + image->size - PQB_IMAGE_TAIL_SIZE + 2 * PQB_TLV_HEADER_SIZE;
    AUTO_BUFFER signature = {0};
    assert_true(hash_bytes("SHA256", image->data, image->size - PQB_IMAGE_TAIL_SIZE, digest));
    assert_true(
        signer_sign(product_keys(0), KEY_ED25519, &(key_message){"", digest, 32}, &signature));
    memcpy(image->data + image->size - signature.size, signature.data, signature.size);
}

static void append_signature(buffer *image, bool hybrid, size_t prefix_size) {
    const key_id key = hybrid ? KEY_HYBRID : KEY_PQC;
    uint8_t digest[64];
    const key_message message = {hybrid ? PQB_CONTEXT_HYBRID : PQB_CONTEXT_PQC, digest,
                                 hybrid ? 32 : 64};
    assert_true(hash_bytes(hybrid ? "SHA256" : "SHA512", image->data, prefix_size, digest));
    tlv_append_header(image, hybrid ? PQB_TLV_HYBRID : PQB_TLV_PQC,
                      key_signature_size(product_keys(0)->key[key]));
    assert_true(signer_sign(product_keys(0), key, &message, image));
}

static buffer arrange(const container *model, const char *letters, size_t area_size) {
    static const char names[] = "ncbx";
    static const uint16_t types[] = {PQB_TLV_COUNTER, PQB_TLV_CLASS, PQB_TLV_BUNDLE, 0xA0};
    static const uint8_t value[PQB_CLASS_SIZE] = {1};
    buffer image = {0};
    buffer_append(&image, model->header.data, model->header.size + model->payload.size);
    pqb_store_le16(image.data + 10, (uint16_t)area_size);
    tlv_append_header(&image, PQB_AREA_PROTECTED, area_size);
    size_t prefix_size = 0;
    for (const char *letter = letters; *letter != '\0'; letter++) {
        const char *name = strchr(names, *letter);
        if (name != NULL) {
            tlv_append(&image, types[name - names], value, *letter == 'n' ? 4 : sizeof value);
        } else {
            prefix_size = prefix_size != 0 ? prefix_size : image.size;
            append_signature(&image, *letter == 'h', prefix_size);
        }
    }
    return image;
}

buffer forge_arranged(const char *letters) {
    container model;
    assert_int_equal(container_parse("image", V1, ERROR_INPUT, &model), PQB_OK);
    /* The area's size is signed, so a draft finds it first. */
    AUTO_BUFFER draft = arrange(&model, letters, 0);
    buffer image = arrange(&model, letters, draft.size - model.header.size - model.payload.size);
    buffer_append(&image, V1.data + model.hashed_size, PQB_IMAGE_TAIL_SIZE);
    forge_classical(&image);
    return image;
}
