#include "lib/verify/scan.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/sha256.h"
#include "lib/crypto/sha512.h"
#include "lib/policy/cost.h"
#include "lib/store/key_ram.h"
#include "lib/store/seal.h"
#include "lib/store/tables.h"
#include "lib/verify/wake_scan.h"
#include "pqboot/try.h"

typedef struct {
    pqb_device *device;
    pqb_scan *scan;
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
    self->device->meter.flash_read += size;
    if (self->scan->checks & PQB_CHECK_ED25519) {
        self->device->meter.sha256_bytes += size;
        pqb_sha256_update(&self->sha256, bytes, size);
    }
}

static void absorb_prefix(void *context, const uint8_t *bytes, uint32_t size) {
    prefix_hashes *hashes = context;
    absorb_signatures(hashes->pass, bytes, size);
    if (hashes->pass->scan->checks & PQB_CHECK_PQC) {
        pqb_sha512_update(&hashes->sha512, bytes, size);
    }
    if (hashes->pass->scan->checks & PQB_CHECK_SEAL) {
        pqb_poly1305_update(&hashes->poly1305, bytes, size);
    }
}

static void seal_begin(const pass *self, pqb_poly1305_state *poly1305) {
    uint8_t digests[2][PQB_SHA256_SIZE];
    pqb_copy(digests[0], self->scan->claimed_sha256, PQB_SHA256_SIZE);
    pqb_copy(digests[1], self->scan->keys.digest, PQB_SHA256_SIZE);
    pqb_seal_begin(poly1305, self->device, PQB_USE_SEAL_KEY, digests, sizeof digests);
}

__attribute__((noinline)) static pqb_err hash_prefix(pass *self) {
    pqb_scan *scan = self->scan;
    prefix_hashes hashes;
    hashes.pass = self;
    pqb_sha256_init(&self->sha256);
    pqb_sha512_init(&hashes.sha512);
    if (scan->checks & PQB_CHECK_SEAL) {
        seal_begin(self, &hashes.poly1305);
    }
    self->reader.absorb = absorb_prefix;
    self->reader.context = &hashes;
    const pqb_err result = pqb_wake_scan_prefix(&self->reader, scan);
    self->reader.context = self;
    if (scan->checks & PQB_CHECK_SEAL) {
        pqb_seal_end(&hashes.poly1305, self->device, PQB_USE_SEAL, scan->found.seal);
    }
    if (scan->checks & PQB_CHECK_PQC) {
        pqb_sha512_final(&hashes.sha512, scan->found.prefix_sha512);
    }
    if (scan->checks & PQB_CHECK_HYBRID) {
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
    pqb_device *device = self->device;
    const pqb_scan *scan = self->scan;
    pqb_mldsa_work *work = &device->scratch->mldsa;
    const bool wanted = (scan->checks & role->check) != 0;
    /* A signature that is neither verified nor hashed is not even read. */
    self->reader.absorb = wanted || (scan->checks & PQB_CHECK_ED25519) ? absorb_signatures : NULL;
    PQB_TRY(pqb_image_read_signature(&self->reader, &scan->image, role->tlv,
                                     wanted ? pqb_mldsa_signature_buffer(set, work) : NULL,
                                     pqb_mldsa_signature_size(set)));
    if (wanted) {
        pqb_charge_to(device, PQB_WORK_MLDSA);
        pqb_source key;
        PQB_TRY(scan->prepared ? pqb_tables_get(&scan->keys, role->table, &key)
                               : pqb_key_ram_key(&scan->keys, role->key, &key));
        *verdict = (scan->prepared ? pqb_tables_verify_mldsa : pqb_mldsa_verify_streamed)(
            set, &key, role->context, role->context_size, message, role->message_size, work);
        device->meter.flash_read += key.size;
        pqb_charge_to(device, PQB_WORK_IMAGE);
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
    pqb_device *device = self->device;
    pqb_scan *scan = self->scan;
    const uint8_t *key = scan->keys.bundle->head.ed25519_key;
    uint8_t *digest = scan->found.sha256;
    pqb_image_tail tail;
    pqb_sha256_final(&self->sha256, digest);
    PQB_TRY(pqb_image_read_tail(&scan->slot, scan->image.tail_offset, &tail));
    scan->digest = pqb_equal(digest, tail.sha256, PQB_SHA256_SIZE);
    scan->key = names_key(tail.key_hash, key);

    pqb_charge_to(device, PQB_WORK_ED25519);
    if (scan->prepared) {
        pqb_source tables;
        PQB_TRY(pqb_tables_get(&scan->keys, PQB_TABLE_ED25519, &tables));
        scan->ed25519 = pqb_tables_verify_ed25519(&tables, tail.ed25519, digest, PQB_SHA256_SIZE);
    } else {
        scan->ed25519 = pqb_ed25519_verify_streamed(key, tail.ed25519, digest, PQB_SHA256_SIZE,
                                                    &device->scratch->ed25519);
    }
    device->meter.flash_read += PQB_IMAGE_TAIL_SIZE + pqb_cost_ed25519_bytes(scan->prepared);
    return PQB_OK;
}

static pqb_err run_pass(pass *self) {
    pqb_scan *scan = self->scan;
    PQB_TRY(hash_prefix(self));
    scan->found.prefix_size = scan->image.prefix_size;
    scan->found.size = pqb_image_size(&scan->image);
    scan->found.counter = scan->image.counter;
    PQB_TRY(check_mldsa(self, &hybrid_role, (pqb_mldsa_set)scan->keys.bundle->head.hybrid_set,
                        self->prefix_sha256, &scan->hybrid));
    PQB_TRY(check_mldsa(self, &pqc_role, PQB_MLDSA_87, scan->found.prefix_sha512, &scan->pqc));
    return scan->checks & PQB_CHECK_ED25519 ? check_ed25519(self) : PQB_OK;
}

pqb_err pqb_scan_image(pqb_scan *scan) {
    pqb_device *device = scan->keys.device;
    pqb_fill(&scan->image, 0, sizeof *scan - offsetof(pqb_scan, image));
    const bool is_primary = scan->slot.base == device->layout->primary.offset;
    pass self = {.device = device,
                 .scan = scan,
                 .reader = {.source = &scan->slot,
                            .block = device->scratch->block,
                            .block_size = sizeof device->scratch->block,
                            .in_place = scan->in_place,
                            .load = is_primary ? device->port->load : NULL}};
    const pqb_work before = pqb_charge_to(device, PQB_WORK_IMAGE);
    const pqb_err result = run_pass(&self);
    pqb_charge_to(device, before);
    return result;
}
