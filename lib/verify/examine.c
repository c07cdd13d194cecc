#include "lib/verify/examine.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/poly1305.h"
#include "lib/crypto/sha256.h"
#include "lib/crypto/sha512.h"
#include "lib/policy/cost.h"
#include "lib/store/key_ram.h"
#include "lib/store/tables.h"
#include "pqboot/try.h"

typedef struct {
    pqb_boot *boot;
    pqb_exam *exam;
    pqb_image_reader reader;
    pqb_sha256_state sha256;
    uint8_t prefix_sha256[PQB_SHA256_SIZE];
} pass;

/* The hashes that end with the prefix. They leave the stack before any signature is verified. */
typedef struct {
    pass *pass;
    pqb_sha512_state sha512;
    pqb_poly1305_state poly1305;
} prefix_hashes;

static void absorb_signatures(void *context, const uint8_t *bytes, uint32_t size) {
    pass *self = context;
    self->boot->meter.flash_read += size;
    if (self->exam->checks & PQB_CHECK_ED25519) {
        self->boot->meter.sha256_bytes += size;
        pqb_sha256_update(&self->sha256, bytes, size);
    }
}

static void absorb_prefix(void *context, const uint8_t *bytes, uint32_t size) {
    prefix_hashes *hashes = context;
    absorb_signatures(hashes->pass, bytes, size);
    if (hashes->pass->exam->checks & PQB_CHECK_PQC) {
        pqb_sha512_update(&hashes->sha512, bytes, size);
    }
    if (hashes->pass->exam->checks & PQB_CHECK_SEAL) {
        pqb_poly1305_update(&hashes->poly1305, bytes, size);
    }
}

static void seal_begin(const pass *self, pqb_poly1305_state *poly1305) {
    uint8_t digests[2][PQB_SHA256_SIZE];
    uint8_t key[PQB_POLY1305_KEY_SIZE];
    pqb_copy(digests[0], self->exam->claimed_sha256, PQB_SHA256_SIZE);
    pqb_copy(digests[1], self->exam->bundle_digest, PQB_SHA256_SIZE);
    pqb_derive(key, self->boot->port->secret, PQB_USE_SEAL_KEY, digests, sizeof digests);
    pqb_poly1305_init(poly1305, key);
    pqb_wipe(key, sizeof key);
}

/* Two tags under one key reveal it, so only a MAC of the tag leaves this function. */
static void seal_end(const pass *self, pqb_poly1305_state *poly1305) {
    uint8_t tag[PQB_POLY1305_TAG_SIZE];
    pqb_poly1305_final(poly1305, tag);
    pqb_derive(self->exam->found.seal, self->boot->port->secret, PQB_USE_SEAL, tag, sizeof tag);
    pqb_wipe(tag, sizeof tag);
}

__attribute__((noinline)) static pqb_err hash_prefix(pass *self) {
    pqb_exam *exam = self->exam;
    prefix_hashes hashes;
    hashes.pass = self;
    pqb_sha256_init(&self->sha256);
    pqb_sha512_init(&hashes.sha512);
    if (exam->checks & PQB_CHECK_SEAL) {
        seal_begin(self, &hashes.poly1305);
    }
    self->reader.absorb = absorb_prefix;
    self->reader.context = &hashes;
    const pqb_err result = pqb_image_read_prefix(&self->reader, &exam->image);
    self->reader.context = self;
    if (exam->checks & PQB_CHECK_SEAL) {
        seal_end(self, &hashes.poly1305);
    }
    if (exam->checks & PQB_CHECK_PQC) {
        pqb_sha512_final(&hashes.sha512, exam->found.prefix_sha512);
    }
    if (exam->checks & PQB_CHECK_HYBRID) {
        pqb_sha256_state fork;
        pqb_copy(&fork, &self->sha256, sizeof fork);
        pqb_sha256_final(&fork, self->prefix_sha256);
    }
    return result;
}

/* One of the image's two ML-DSA signatures. */
typedef struct {
    unsigned check;
    uint16_t tlv;
    pqb_table table;
    pqb_bundle_part key;
    const char *context;
    uint32_t context_size;
    uint32_t message_size;
} mldsa_role;

static const mldsa_role hybrid_role = {PQB_CHECK_HYBRID,   PQB_TLV_HYBRID,
                                       PQB_TABLE_HYBRID,   PQB_BUNDLE_HYBRID_KEY,
                                       PQB_CONTEXT_HYBRID, sizeof PQB_CONTEXT_HYBRID - 1,
                                       PQB_SHA256_SIZE};
static const mldsa_role pqc_role = {PQB_CHECK_PQC,      PQB_TLV_PQC,     PQB_TABLE_PQC,
                                    PQB_BUNDLE_PQC_KEY, PQB_CONTEXT_PQC, sizeof PQB_CONTEXT_PQC - 1,
                                    PQB_SHA512_SIZE};

static pqb_err check_mldsa(pass *self, const mldsa_role *role, pqb_mldsa_set set,
                           const uint8_t *message, pqb_verdict *verdict) {
    pqb_boot *boot = self->boot;
    const pqb_exam *exam = self->exam;
    pqb_mldsa_work *work = &boot->room->mldsa;
    const bool wanted = (exam->checks & role->check) != 0;
    /* A signature that is neither verified nor hashed is not even read. */
    self->reader.absorb = wanted || (exam->checks & PQB_CHECK_ED25519) ? absorb_signatures : NULL;
    PQB_TRY(pqb_image_read_signature(&self->reader, &exam->image, role->tlv,
                                     wanted ? pqb_mldsa_signature_buffer(set, work) : NULL,
                                     pqb_mldsa_signature_size(set)));
    if (wanted) {
        pqb_charge_to(boot, PQB_WORK_MLDSA);
        pqb_source key;
        PQB_TRY(exam->prepared
                    ? pqb_tables_get(boot, role->table, &key)
                    : pqb_key_ram_key(boot, exam->bundle, exam->bundle_digest, role->key, &key));
        *verdict = (exam->prepared ? pqb_mldsa_verify : pqb_mldsa_verify_streamed)(
            set, &key, role->context, role->context_size, message, role->message_size, work);
        boot->meter.flash_read += key.size;
        pqb_charge_to(boot, PQB_WORK_IMAGE);
    }
    return PQB_OK;
}

/* KEYHASH is the SHA-256 of the key's SubjectPublicKeyInfo (RFC 8410, section 4). */
__attribute__((noinline)) static pqb_verdict names_key(const uint8_t key_hash[32],
                                                       const uint8_t key[PQB_ED25519_KEY_SIZE]) {
    static const uint8_t der_start[] = {0x30, 0x2A, 0x30, 0x05, 0x06, 0x03,
                                        0x2B, 0x65, 0x70, 0x03, 0x21, 0x00};
    uint8_t der[sizeof der_start + PQB_ED25519_KEY_SIZE];
    uint8_t digest[PQB_SHA256_SIZE];
    pqb_copy(der, der_start, sizeof der_start);
    pqb_copy(der + sizeof der_start, key, PQB_ED25519_KEY_SIZE);
    pqb_sha256(digest, der, sizeof der);
    return pqb_equal(digest, key_hash, sizeof digest);
}

static pqb_err check_ed25519(pass *self) {
    pqb_boot *boot = self->boot;
    pqb_exam *exam = self->exam;
    const uint8_t *key = exam->bundle->head.ed25519_key;
    uint8_t *digest = exam->found.sha256;
    pqb_image_tail tail;
    pqb_sha256_final(&self->sha256, digest);
    PQB_TRY(pqb_image_read_tail(&exam->slot, exam->image.tail_offset, &tail));
    exam->digest = pqb_equal(digest, tail.sha256, PQB_SHA256_SIZE);
    exam->key = names_key(tail.key_hash, key);

    pqb_charge_to(boot, PQB_WORK_ED25519);
    if (exam->prepared) {
        pqb_source tables;
        PQB_TRY(pqb_tables_get(boot, PQB_TABLE_ED25519, &tables));
        exam->ed25519 = pqb_ed25519_verify(&tables, tail.ed25519, digest, PQB_SHA256_SIZE);
    } else {
        exam->ed25519 = pqb_ed25519_verify_streamed(key, tail.ed25519, digest, PQB_SHA256_SIZE,
                                                    &boot->room->ed25519);
    }
    boot->meter.flash_read += PQB_IMAGE_TAIL_SIZE + pqb_cost_ed25519_bytes(exam->prepared);
    return PQB_OK;
}

static pqb_err run_pass(pass *self) {
    pqb_exam *exam = self->exam;
    PQB_TRY(hash_prefix(self));
    exam->found.prefix_size = exam->image.prefix_size;
    exam->found.size = pqb_image_size(&exam->image);
    exam->found.counter = exam->image.counter;
    PQB_TRY(check_mldsa(self, &hybrid_role, (pqb_mldsa_set)exam->bundle->head.hybrid_set,
                        self->prefix_sha256, &exam->hybrid));
    PQB_TRY(check_mldsa(self, &pqc_role, PQB_MLDSA_87, exam->found.prefix_sha512, &exam->pqc));
    return exam->checks & PQB_CHECK_ED25519 ? check_ed25519(self) : PQB_OK;
}

pqb_err pqb_examine(pqb_boot *boot, pqb_exam *exam) {
    pqb_fill(&exam->image, 0, sizeof *exam - offsetof(pqb_exam, image));
    const bool is_primary = exam->slot.base == boot->layout->primary.offset;
    pass self = {.boot = boot,
                 .exam = exam,
                 .reader = {.source = &exam->slot,
                            .block = boot->room->block,
                            .block_size = sizeof boot->room->block,
                            .in_place = exam->in_place,
                            .load = is_primary ? boot->port->load : NULL}};
    const pqb_work before = pqb_charge_to(boot, PQB_WORK_IMAGE);
    const pqb_err result = run_pass(&self);
    pqb_charge_to(boot, before);
    return result;
}
