#include "tests/fuzz/support/craft.h"

#include <string.h>

#include "tests/fuzz/support/notary.h"
#include "tests/sim/steps.h"

enum {
    FORGES_ED25519 = 4
};

static void take_tlv(span *input, buffer *tlvs) {
    static const uint16_t types[] = {PQB_TLV_COUNTER, PQB_TLV_CLASS,   PQB_TLV_BUNDLE,
                                     PQB_TLV_HYBRID,  PQB_TLV_PQC,     PQB_TLV_SHA256,
                                     TLV_DEPENDENCY,  TLV_BOOT_RECORD, TLV_VENDOR};
    const size_t choice = take_byte(input) % (COUNT_OF(types) + 2);
    if (choice > COUNT_OF(types)) {
        tlv_append(tlvs, PQB_TLV_BUNDLE, FIRST_BUNDLE.data, FIRST_BUNDLE.size);
        return;
    }
    const uint16_t type =
        choice < COUNT_OF(types) ? types[choice] : (uint16_t)take_number(input, 2);
    const span value = take_bytes(input, take_byte(input) % 36);
    tlv_append(tlvs, type, value.data, value.size);
}

static void append_signature(buffer *out, uint16_t type, size_t size) {
    tlv_append_header(out, type, size);
    buffer_extend(out, NOTARY_MARK, size);
}

static void append_tail(buffer *file) {
    uint8_t digest[KEY_HASH_SIZE];
    uint8_t key[KEY_HASH_SIZE];
    assert_true(hash_bytes("SHA256", file->data, file->size, digest));
    notary_sign("", NULL, (span){digest, sizeof digest});
    memcpy(key, V1.data + V1.size - PQB_IMAGE_TAIL_SIZE + 44, sizeof key);
    tlv_append_header(file, PQB_AREA_UNPROTECTED, PQB_IMAGE_TAIL_SIZE);
    tlv_append(file, PQB_TLV_SHA256, digest, sizeof digest);
    tlv_append(file, PQB_TLV_KEYHASH, key, sizeof key);
    append_signature(file, PQB_TLV_ED25519, PQB_ED25519_SIGNATURE_SIZE);
}

void take_image(span *input, buffer *file, buffer *signed_part) {
    const pqb_version version = {.major = take_byte(input)};
    const uint8_t form = take_byte(input);
    const size_t header_size = PQB_IMAGE_HEADER_SIZE + form % 4 * 32U;
    /* Up to a little more than the slot holds, or none. */
    const size_t payload_size = (take_number(input, 2) + 100) % 18000;
    AUTO_BUFFER tlvs = {0};
    buffer_extend(&tlvs, 0, 0);
    for (unsigned count = take_byte(input) % 5; count > 0; count--) {
        take_tlv(input, &tlvs);
    }
    const size_t optional_size = tlvs.size;
    append_signature(&tlvs, PQB_TLV_HYBRID, pqb_mldsa_signature_size(PQB_MLDSA_44));
    const size_t hybrid_size = tlvs.size - optional_size;
    append_signature(&tlvs, PQB_TLV_PQC, pqb_mldsa_signature_size(PQB_MLDSA_87));

    const size_t area = header_size + payload_size;
    const size_t area_size = PQB_TLV_HEADER_SIZE + tlvs.size;
    const size_t prefix = area + PQB_TLV_HEADER_SIZE + optional_size;
    const size_t tail = area + area_size;
    container_write_header(buffer_extend(file, 0x13, area), version, header_size, payload_size,
                           area_size);
    tlv_append_header(file, PQB_AREA_PROTECTED, area_size);
    buffer_append(file, tlvs.data, tlvs.size);

    const size_t landmarks[] = {0,    area,      prefix,    prefix + hybrid_size,
                                tail, tail + 40, tail + 76, tail + PQB_IMAGE_TAIL_SIZE};
    take_edits(input, file, landmarks, 4);
    const span front = {file->data, prefix < file->size ? prefix : file->size};
    notary_sign(PQB_CONTEXT_HYBRID, "SHA256", front);
    notary_sign(PQB_CONTEXT_PQC, "SHA512", front);
    buffer_append(signed_part, front.data, front.size);
    if (form & FORGES_ED25519) {
        take_edits(input, file, landmarks, 4);
    }
    append_tail(file);
    take_edits(input, file, landmarks, COUNT_OF(landmarks));
}
