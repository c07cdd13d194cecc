#include <string.h>

#include "host/fleet/attest/evidence.h"
#include "host/fleet/attest/items.h"

static bool holds(span string, const void *bytes, size_t size) {
    return string.size == size && memcmp(string.data, bytes, size) == 0;
}

static bool read_bytes(span *rest, size_t least, size_t most, span *string) {
    return item_string(rest, PQB_CBOR_BYTES, string) && string->size >= least &&
           string->size <= most;
}

static bool read_nonce(span *rest, pqb_nonce *nonce) {
    span string;
    if (!read_bytes(rest, PQB_NONCE_MIN, PQB_NONCE_MAX, &string)) {
        return false;
    }
    memcpy(nonce->bytes, string.data, string.size);
    nonce->size = (uint32_t)string.size;
    return true;
}

/* A byte string that is `prefix`, then `size` bytes. */
static bool read_fixed(span *rest, span prefix, void *out, size_t size) {
    span string;
    if (!read_bytes(rest, prefix.size + size, prefix.size + size, &string) ||
        memcmp(string.data, prefix.data, prefix.size) != 0) {
        return false;
    }
    memcpy(out, string.data + prefix.size, size);
    return true;
}

static bool read_number(span *rest, uint32_t most, uint32_t *out) {
    uint64_t number = 0;
    const bool taken = item_number(rest, PQB_CBOR_UNSIGNED, most, &number);
    *out = (uint32_t)number;
    return taken;
}

static bool read_version(span *rest, pqb_version *version) {
    uint32_t parts[3] = {0};
    const bool taken =
        item_is(rest, PQB_CBOR_ARRAY, 4) && read_number(rest, UINT8_MAX, &parts[0]) &&
        read_number(rest, UINT8_MAX, &parts[1]) && read_number(rest, UINT16_MAX, &parts[2]) &&
        read_number(rest, UINT32_MAX, &version->build);
    version->major = (uint8_t)parts[0];
    version->minor = (uint8_t)parts[1];
    version->revision = (uint16_t)parts[2];
    return taken;
}

static bool read_pmp(span *rest, pqb_pmp_registers *pmp) {
    uint64_t count = 0;
    if (!item_number(rest, PQB_CBOR_ARRAY, PQB_PMP_ENTRIES, &count)) {
        return false;
    }
    for (pmp->count = 0; pmp->count < count; pmp->count++) {
        uint32_t config = 0;
        uint64_t address = 0;
        if (!item_is(rest, PQB_CBOR_ARRAY, 2) || !read_number(rest, UINT8_MAX, &config) ||
            !item_number(rest, PQB_CBOR_UNSIGNED, UINTPTR_MAX, &address)) {
            return false;
        }
        pmp->config[pmp->count] = (uint8_t)config;
        pmp->address[pmp->count] = (uintptr_t)address;
    }
    return true;
}

static bool read_faults(span *rest, pqb_claimed_faults *faults) {
    return item_is(rest, PQB_CBOR_ARRAY, 3) && read_number(rest, UINT8_MAX, &faults->count) &&
           read_number(rest, PQB_FAULT_UNKNOWN, &faults->cause) &&
           read_number(rest, UINT32_MAX, &faults->address);
}

static bool read_value(span *rest, pqb_claim_kind kind, void *field) {
    static const uint8_t ueid_type = PQB_UEID_RANDOM;
    span text;
    switch (kind) {
    case PQB_CLAIM_NONCE:
        return read_nonce(rest, field);
    case PQB_CLAIM_UEID:
        return read_fixed(rest, (span){&ueid_type, 1}, field, PQB_DEVICE_ID_SIZE);
    case PQB_CLAIM_PROFILE:
        return item_string(rest, PQB_CBOR_TEXT, &text) &&
               holds(text, PQB_EVIDENCE_PROFILE, strlen(PQB_EVIDENCE_PROFILE));
    case PQB_CLAIM_DIGEST:
        return read_fixed(rest, (span){&ueid_type, 0}, field, 32);
    case PQB_CLAIM_LABEL:
        return read_fixed(rest, (span){&ueid_type, 0}, field, PQB_LABEL_SIZE);
    case PQB_CLAIM_NUMBER:
        return read_number(rest, UINT32_MAX, field);
    case PQB_CLAIM_VERSION:
        return read_version(rest, field);
    case PQB_CLAIM_PMP:
        return read_pmp(rest, field);
    case PQB_CLAIM_FAULTS:
        return read_faults(rest, field);
    }
    return false;
}

static bool read_key(span *rest, int32_t key) {
    return key < 0 ? item_is(rest, PQB_CBOR_NEGATIVE, (uint64_t)(-1 - key))
                   : item_is(rest, PQB_CBOR_UNSIGNED, (uint64_t)key);
}

static bool read_claims(span rest, pqb_claims *claims) {
    uint64_t count = 0;
    if (!item_number(&rest, PQB_CBOR_MAP, PQB_CLAIM_COUNT, &count)) {
        return false;
    }
    for (uint32_t i = 0; i < PQB_CLAIM_COUNT; i++) {
        const pqb_claim *claim = &pqb_claim_table[i];
        span value = rest;
        if (read_key(&value, claim->key)) {
            if (!read_value(&value, claim->kind, (uint8_t *)claims + claim->offset) ||
                !pqb_claims_have(claims, i)) {
                return false;
            }
            rest = value;
            count--;
        } else if (i < PQB_CLAIMS_ALWAYS) {
            return false;
        }
    }
    return rest.size == 0 && count == 0;
}

/* So that a caller may name each of them. */
static bool in_range(const pqb_claims *claims) {
    return claims->measure <= PQB_MEASURE_FRESH && claims->epoch <= PQB_MAX_EPOCH &&
           claims->spare_root <= 1 && claims->trial <= 1 && claims->last_failure <= UINT16_MAX &&
           claims->handoff < PQB_HANDOFF_COUNT &&
           (claims->mode < PQB_MODE_COUNT || claims->mode == PQB_MODE_NONE) &&
           claims->threat < PQB_THREAT_COUNT && claims->stored_threat < PQB_THREAT_COUNT &&
           claims->battery <= 100 && claims->raised <= 1 &&
           claims->rejection.reason <= UINT16_MAX && claims->rejection.reverted <= 1 &&
           claims->rejection.count <= UINT8_MAX && claims->development <= 1;
}

bool cose_parse(span bytes, pqb_cose_sign1 *message) {
    /* libcbor refuses the one-byte tags that were unassigned when it was written, as this was. */
    if (bytes.size == 0 || bytes.data[0] != (PQB_CBOR_TAG << 5 | PQB_COSE_TAG_SIGN1)) {
        return false;
    }
    span rest = {bytes.data + 1, bytes.size - 1};
    span header;
    span payload;
    span signature;
    if (!item_is(&rest, PQB_CBOR_ARRAY, 4) || !read_bytes(&rest, 0, PQB_CLAIMS_MAX, &header) ||
        !item_is(&rest, PQB_CBOR_MAP, 0) || !read_bytes(&rest, 0, PQB_CLAIMS_MAX, &payload) ||
        !read_bytes(&rest, 0, UINT16_MAX, &signature)) {
        return false;
    }
    *message = (pqb_cose_sign1){header.data,    (uint32_t)header.size,
                                payload.data,   (uint32_t)payload.size,
                                signature.data, (uint32_t)signature.size};
    return rest.size == 0;
}

bool evidence_parse(span bytes, evidence *token) {
    const pqb_cose_sign1 *message = &token->message;
    memset(token, 0, sizeof *token);
    return cose_parse(bytes, &token->message) &&
           holds((span){message->header, message->header_size}, PQB_COSE_MLDSA44,
                 PQB_COSE_MLDSA44_SIZE) &&
           read_claims((span){message->payload, message->payload_size}, &token->claims) &&
           in_range(&token->claims);
}
