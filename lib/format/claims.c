#include "lib/format/claims.h"

#include "lib/crypto/bytes.h"

#define CLAIM(key, kind, field)                                                                    \
    { key, PQB_CLAIM_##kind, offsetof(pqb_claims, field) }

/* Keys below -65536 are for private use (RFC 8392, section 9.1.1). All are stable. */
const pqb_claim pqb_claim_table[PQB_CLAIM_COUNT] = {
    CLAIM(10, NONCE, nonce),
    CLAIM(256, UEID, id),
    {265, PQB_CLAIM_PROFILE, 0},
    CLAIM(-70001, DIGEST, image),
    CLAIM(-70002, NUMBER, measure),
    CLAIM(-70003, VERSION, version),
    CLAIM(-70004, NUMBER, image_counter),
    CLAIM(-70005, NUMBER, counter),
    CLAIM(-70006, DIGEST, bundle),
    CLAIM(-70007, NUMBER, epoch),
    CLAIM(-70008, NUMBER, spare_root),
    CLAIM(-70009, VERSION, bootloader),
    CLAIM(-70010, NUMBER, trial),
    CLAIM(-70011, NUMBER, last_failure),
    CLAIM(-70012, DIGEST, reverted),
    CLAIM(-70013, NUMBER, handoff),
    CLAIM(-70014, PMP, pmp),
    CLAIM(-70015, NUMBER, mode),
    CLAIM(-70016, NUMBER, threat),
    CLAIM(-70017, NUMBER, stored_threat),
    CLAIM(-70018, NUMBER, battery),
    CLAIM(-70019, NUMBER, sequence.era),
    CLAIM(-70020, NUMBER, sequence.batch),
    CLAIM(-70021, NUMBER, sequence.index),
    CLAIM(-70022, NUMBER, raised),
    CLAIM(-70023, LABEL, rejection.label),
    CLAIM(-70024, NUMBER, rejection.reason),
    CLAIM(-70025, NUMBER, rejection.reverted),
    CLAIM(-70026, NUMBER, rejection.count),
    CLAIM(-70027, NUMBER, development),
    CLAIM(-70028, FAULTS, faults),
};

static void write_ueid(pqb_cbor_writer *writer, const uint8_t id[PQB_DEVICE_ID_SIZE]) {
    const uint8_t type = PQB_UEID_RANDOM;
    pqb_cbor_put_head(writer, PQB_CBOR_BYTES, 1 + PQB_DEVICE_ID_SIZE);
    pqb_cbor_put_raw(writer, &type, 1);
    pqb_cbor_put_raw(writer, id, PQB_DEVICE_ID_SIZE);
}

static void write_version(pqb_cbor_writer *writer, const pqb_version *version) {
    pqb_cbor_put_array(writer, 4);
    pqb_cbor_put_unsigned(writer, version->major);
    pqb_cbor_put_unsigned(writer, version->minor);
    pqb_cbor_put_unsigned(writer, version->revision);
    pqb_cbor_put_unsigned(writer, version->build);
}

/* The writer's numbers have 32 bits, and a register may have 64. */
static void write_register(pqb_cbor_writer *writer, uint64_t value) {
    if (value >> 32 == 0) {
        pqb_cbor_put_unsigned(writer, (uint32_t)value);
        return;
    }
    uint8_t item[9] = {0x1B};
    pqb_store_be32(item + 1, (uint32_t)(value >> 32));
    pqb_store_be32(item + 5, (uint32_t)value);
    pqb_cbor_put_raw(writer, item, sizeof item);
}

static void write_pmp(pqb_cbor_writer *writer, const pqb_pmp_registers *pmp) {
    uint32_t count = pqb_min(pmp->count, PQB_PMP_ENTRIES);
    while (count > 0 && pmp->config[count - 1] == 0 && pmp->address[count - 1] == 0) {
        count--;
    }
    pqb_cbor_put_array(writer, count);
    for (uint32_t i = 0; i < count; i++) {
        pqb_cbor_put_array(writer, 2);
        pqb_cbor_put_unsigned(writer, pmp->config[i]);
        write_register(writer, pmp->address[i]);
    }
}

static void write_faults(pqb_cbor_writer *writer, const pqb_claimed_faults *faults) {
    pqb_cbor_put_array(writer, 3);
    pqb_cbor_put_unsigned(writer, faults->count);
    pqb_cbor_put_unsigned(writer, faults->cause);
    pqb_cbor_put_unsigned(writer, faults->address);
}

static void write_value(pqb_cbor_writer *writer, pqb_claim_kind kind, const void *field) {
    const pqb_nonce *nonce = field;
    switch (kind) {
    case PQB_CLAIM_NONCE:
        pqb_cbor_put_bytes(writer, nonce->bytes, nonce->size);
        break;
    case PQB_CLAIM_UEID:
        write_ueid(writer, field);
        break;
    case PQB_CLAIM_PROFILE:
        pqb_cbor_put_text(writer, PQB_EVIDENCE_PROFILE);
        break;
    case PQB_CLAIM_DIGEST:
        pqb_cbor_put_bytes(writer, field, 32);
        break;
    case PQB_CLAIM_LABEL:
        pqb_cbor_put_bytes(writer, field, PQB_LABEL_SIZE);
        break;
    case PQB_CLAIM_NUMBER:
        pqb_cbor_put_unsigned(writer, *(const uint32_t *)field);
        break;
    case PQB_CLAIM_VERSION:
        write_version(writer, field);
        break;
    case PQB_CLAIM_PMP:
        write_pmp(writer, field);
        break;
    case PQB_CLAIM_FAULTS:
        write_faults(writer, field);
        break;
    }
}

void pqb_claims_write(pqb_cbor_writer *writer, const pqb_claims *claims) {
    pqb_cbor_put_map(writer, (uint32_t)PQB_CLAIMS_ALWAYS + (claims->development != 0) +
                                 (claims->faults.count != 0));
    for (uint32_t i = 0; i < PQB_CLAIM_COUNT; i++) {
        const pqb_claim *claim = &pqb_claim_table[i];
        if (pqb_claims_have(claims, i)) {
            pqb_cbor_put_int(writer, claim->key);
            write_value(writer, (pqb_claim_kind)claim->kind,
                        (const uint8_t *)claims + claim->offset);
        }
    }
}
