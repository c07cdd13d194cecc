/* What evidence says: the claims of an Entity Attestation Token (RFC 9711), as one CBOR map in
 * deterministic order. The device writes it, and the host reads it, by the one table below. */
#ifndef PQB_LIB_FORMAT_CLAIMS_H
#define PQB_LIB_FORMAT_CLAIMS_H

#include "lib/format/bundle.h"
#include "lib/format/cbor_writer.h"
#include "lib/format/pmp.h"
#include "lib/format/state.h"

/* The last number is the format version. */
#define PQB_EVIDENCE_PROFILE "tag:pqboot.invalid,2026:evidence:1"
/* From this the server knows a device's rules: see lib/verify/rules.h. */
#define PQB_BOOTLOADER_VERSION ((pqb_version){0, 2, 0, 0})

enum {
    PQB_DEVICE_ID_SIZE = 16,
    PQB_UEID_RANDOM = 1,   /* the type byte before the id (section 4.2.1) */
    PQB_BATTERY_BAND = 10, /* percent */
    PQB_CLAIMS_MAX = 728,  /* encoded */
    PQB_CLAIM_COUNT = 31,
    /* Any claim after these is left out if it starts with the number 0. A verifier that does not
     * know one refuses the token. */
    PQB_CLAIMS_ALWAYS = 29,
};

typedef struct {
    uint8_t bytes[PQB_NONCE_MAX];
    uint32_t size;
} pqb_nonce;

/* The counter behind all randomness, which also orders a device's tokens. */
typedef struct {
    uint32_t era;
    uint32_t batch;
    uint32_t index;
} pqb_sequence;

/* As in pqb_faults. */
typedef struct {
    uint32_t count;
    uint32_t cause;
    uint32_t address;
} pqb_claimed_faults;

typedef struct {
    pqb_nonce nonce;
    uint8_t id[PQB_DEVICE_ID_SIZE];
    uint8_t image[32]; /* SHA-256 */
    uint32_t measure;  /* pqb_measure */
    pqb_version version;
    uint32_t image_counter;
    uint32_t counter; /* the device's */
    uint8_t bundle[32];
    uint32_t epoch;
    uint32_t spare_root; /* 1 if the spare root key signed the bundle */
    pqb_version bootloader;
    uint32_t trial;        /* 1 if this boot began or continued a trial */
    uint32_t last_failure; /* a pqb_err, or PQB_NO_FAILURE */
    uint8_t reverted[32];  /* the digest of the last image or bundle reverted, or zeros */
    uint32_t handoff;      /* pqb_handoff */
    pqb_pmp_registers pmp;
    uint32_t mode; /* pqb_mode; PQB_MODE_NONE if only admission ran */
    uint32_t threat;
    uint32_t stored_threat;
    uint32_t battery; /* percent, rounded down to a multiple of PQB_BATTERY_BAND */
    pqb_sequence sequence;
    uint32_t raised; /* 1 if the level was raised, even in vain, since a response was opened */
    struct {         /* as in pqb_rejection */
        uint8_t label[PQB_LABEL_SIZE];
        uint32_t reason;
        uint32_t reverted;
        uint32_t count;
    } rejection;
    uint32_t development; /* 1 if the device's secret is not protected */
    pqb_claimed_faults faults;
} pqb_claims;

/* Whether the ratchet keeps past check-ins private. A verifier refuses a claim that it does not
 * know, so this travels in the low bits of the bootloader's revision, which earlier ones left 0. */
typedef enum {
    PQB_RATCHET_NONE,
    PQB_RATCHET_KEPT,
    PQB_RATCHET_LOST,
    PQB_RATCHET_BITS,
} pqb_ratchet_state;

static inline pqb_ratchet_state pqb_claims_ratchet(const pqb_claims *claims) {
    const unsigned bits = claims->bootloader.revision & PQB_RATCHET_BITS;
    return bits < PQB_RATCHET_LOST ? (pqb_ratchet_state)bits : PQB_RATCHET_LOST;
}

/* The bootloader's version, without what its revision carries. */
static inline pqb_version pqb_claims_bootloader(const pqb_claims *claims) {
    pqb_version version = claims->bootloader;
    version.revision = 0;
    return version;
}

typedef enum {
    PQB_CLAIM_NONCE,   /* a byte string */
    PQB_CLAIM_UEID,    /* a byte string: the type, then the id */
    PQB_CLAIM_PROFILE, /* a text string, which has no field */
    PQB_CLAIM_DIGEST,  /* 32 bytes */
    PQB_CLAIM_LABEL,   /* PQB_LABEL_SIZE bytes */
    PQB_CLAIM_NUMBER,  /* unsigned */
    PQB_CLAIM_VERSION, /* [major, minor, revision, build] */
    PQB_CLAIM_PMP,     /* [[pmpcfg, pmpaddr], ...], without the zeroed entries at the end */
    PQB_CLAIM_FAULTS,  /* [count, cause, address] */
} pqb_claim_kind;

typedef struct {
    int32_t key;
    uint16_t kind;
    uint16_t offset; /* in pqb_claims */
} pqb_claim;

extern const pqb_claim pqb_claim_table[PQB_CLAIM_COUNT];

/* Whether a token with these claims has the one at this index of the table. */
static inline bool pqb_claims_have(const pqb_claims *claims, uint32_t index) {
    const void *field = (const uint8_t *)claims + pqb_claim_table[index].offset;
    return index < PQB_CLAIMS_ALWAYS || *(const uint32_t *)field != 0;
}

void pqb_claims_write(pqb_cbor_writer *writer, const pqb_claims *claims);

#endif
