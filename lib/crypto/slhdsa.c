/* The trees of SLH-DSA. Each step takes its input from the hasher's first node and leaves its
 * result there, and reads its part of the signature as it goes. */
#include "lib/crypto/slhdsa.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/slhdsa_internal.h"

/* Address types, section 4.2. */
enum {
    WOTS_HASH,
    WOTS_PK,
    TREE,
    FORS_TREE,
    FORS_ROOTS,
};

enum {
    LAST_DIGIT = 15, /* w - 1 */
    CHECKSUM_DIGITS = 3,
    MAX_FORS_BYTES = 39,
};

/* Table 2. */
typedef struct {
    uint8_t n;
    uint8_t layers;      /* d */
    uint8_t height;      /* h' */
    uint8_t fors_height; /* a */
    uint8_t fors_trees;  /* k */
    uint16_t signature_size;
} parameters;

typedef struct {
    const parameters *set;
    const pqb_source *signature;
    uint32_t offset;
    uint32_t leaf;
    uint64_t tree;
    uint8_t message[MAX_FORS_BYTES + 1]; /* what the current FORS or WOTS+ key signs */
    pqb_slh_hasher hasher;
} verifier;

/* All zeros for an unknown set. */
static const parameters *parameters_of(pqb_slhdsa_set set) {
    static const parameters sets[] = {
        [PQB_SLHDSA_128S] = {16, 7, 9, 12, 14, 7856},
        [PQB_SLHDSA_256S] = {32, 8, 8, 14, 22, 29792},
    };
    return &sets[(size_t)set < sizeof sets / sizeof sets[0] ? set : 0];
}

uint32_t pqb_slhdsa_key_size(pqb_slhdsa_set set) {
    return 2U * parameters_of(set)->n;
}

uint32_t pqb_slhdsa_signature_size(pqb_slhdsa_set set) {
    return parameters_of(set)->signature_size;
}

/* Reads the signature's next node into the first (0) or second (1) place. */
static bool read_node(verifier *v, uint32_t place) {
    const uint32_t n = v->set->n;
    v->offset += n;
    return pqb_source_read(v->signature, v->offset - n, v->hasher.nodes + place * n, n);
}

/* Digit `index` of base_2b, algorithm 4. */
static uint32_t digit_of(const uint8_t *bytes, uint32_t index, uint32_t bits) {
    uint32_t digit = 0;
    for (uint32_t bit = index * bits; bit < (index + 1) * bits; bit++) {
        digit = digit << 1 | ((uint32_t)bytes[bit / 8] >> (7 - bit % 8) & 1);
    }
    return digit;
}

/* Sets all of the address but the layer. */
static void set_address(verifier *v, uint8_t type, uint32_t height, uint32_t index) {
    pqb_slh_address *address = &v->hasher.address;
    pqb_store_be32(address->tree, (uint32_t)(v->tree >> 32));
    pqb_store_be32(address->tree + 4, (uint32_t)v->tree);
    address->type = type;
    pqb_store_be32(address->key_pair, type == TREE ? 0 : v->leaf);
    pqb_store_be32(address->height, height);
    pqb_store_be32(address->index, index);
}

/* From leaf `index` up its authentication path: the loops of algorithms 11 and 17. */
static bool climb(verifier *v, uint8_t type, uint32_t index, uint32_t height) {
    uint8_t *nodes = v->hasher.nodes;
    for (uint32_t level = 1; level <= height; level++) {
        const uint32_t place = index & 1;
        if (place == 1) {
            pqb_copy(nodes + v->set->n, nodes, v->set->n);
        }
        if (!read_node(v, 1 - place)) {
            return false;
        }
        index >>= 1;
        set_address(v, type, level, index);
        pqb_slh_join(&v->hasher);
    }
    return true;
}

/* fors_pkFromSig, algorithm 17. */
static bool fors_key(verifier *v) {
    const uint32_t height = v->set->fors_height;
    set_address(v, FORS_ROOTS, 0, 0);
    pqb_slh_sum_begin(&v->hasher);
    for (uint32_t i = 0; i < v->set->fors_trees; i++) {
        const uint32_t index = (i << height) + digit_of(v->message, i, height);
        if (!read_node(v, 0)) {
            return false;
        }
        set_address(v, FORS_TREE, 0, index);
        pqb_slh_chain(&v->hasher, 1);
        if (!climb(v, FORS_TREE, index, height)) {
            return false;
        }
        pqb_slh_sum_add(&v->hasher);
    }
    pqb_slh_sum_end(&v->hasher);
    return true;
}

/* wots_pkFromSig, algorithm 8. */
static bool wots_key(verifier *v) {
    const uint32_t n = v->set->n;
    uint32_t checksum = 0; /* at most 64 * 15, so 3 digits */
    pqb_copy(v->message, v->hasher.nodes, n);
    set_address(v, WOTS_PK, 0, 0);
    pqb_slh_sum_begin(&v->hasher);
    for (uint32_t i = 0; i < 2 * n + CHECKSUM_DIGITS; i++) {
        if (i == 2 * n) {
            v->message[n] = (uint8_t)(checksum >> 4);
            v->message[n + 1] = (uint8_t)(checksum << 4);
        }
        const uint32_t digit = digit_of(v->message, i, 4);
        checksum += LAST_DIGIT - digit;
        if (!read_node(v, 0)) {
            return false;
        }
        set_address(v, WOTS_HASH, i, digit);
        pqb_slh_chain(&v->hasher, LAST_DIGIT - digit);
        pqb_slh_sum_add(&v->hasher);
    }
    pqb_slh_sum_end(&v->hasher);
    return true;
}

/* The root that ht_verify, algorithm 13, arrives at. */
static bool hypertree_root(verifier *v) {
    const uint32_t height = v->set->height;
    for (uint8_t layer = 0; layer < v->set->layers; layer++) {
        v->hasher.address.layer = layer;
        if (!wots_key(v) || !climb(v, TREE, v->leaf, height)) {
            return false;
        }
        v->leaf = (uint32_t)v->tree & ((1U << height) - 1);
        for (uint32_t i = 0; i < height; i++) { /* a variable 64-bit shift would need libgcc */
            v->tree >>= 1;
        }
    }
    return true;
}

/* toInt of the next ceil(bits / 8) bytes, modulo 2^bits. */
static uint64_t take_index(const uint8_t **bytes, uint32_t bits) {
    uint64_t value = *(*bytes)++ & (0xFFU >> (0 - bits) % 8);
    for (uint32_t i = 8; i < bits; i += 8) {
        value = value << 8 | *(*bytes)++;
    }
    return value;
}

/* Algorithm 20, lines 9 to 13. */
static void split_digest(verifier *v) {
    const parameters *set = v->set;
    const uint32_t fors_bytes = ((uint32_t)set->fors_trees * set->fors_height + 7) / 8;
    const uint8_t *indices = v->hasher.nodes + fors_bytes;
    pqb_copy(v->message, v->hasher.nodes, fors_bytes);
    v->tree = take_index(&indices, (set->layers - 1U) * set->height);
    v->leaf = (uint32_t)take_index(&indices, set->height);
}

pqb_verdict pqb_slhdsa_verify_internal(pqb_slhdsa_set set, const uint8_t *public_key,
                                       const pqb_source *signature,
                                       const pqb_slh_message *message) {
    verifier v;
    v.set = parameters_of(set);
    v.signature = signature;
    v.offset = 0;
    const uint32_t n = v.set->n;
    if (n == 0 || signature->size != v.set->signature_size) {
        return PQB_INVALID;
    }
    pqb_slh_init(&v.hasher, n, public_key);
    if (!read_node(&v, 0)) {
        return PQB_INVALID;
    }
    pqb_slh_hash_message(&v.hasher, public_key, message);
    split_digest(&v);
    if (!fors_key(&v) || !hypertree_root(&v)) {
        return PQB_INVALID;
    }
    return PQB_EQUAL_TWICE(v.hasher.nodes, public_key + n, v.set->n);
}

pqb_verdict pqb_slhdsa_verify(pqb_slhdsa_set set, const uint8_t *public_key,
                              const pqb_source *signature, const void *context, size_t context_size,
                              const void *message, size_t message_size) {
    if (context_size > UINT8_MAX) {
        return PQB_INVALID;
    }
    const uint8_t prefix[2] = {0, (uint8_t)context_size};
    const pqb_slh_message parts = {{prefix, context, message},
                                   {sizeof prefix, context_size, message_size}};
    return pqb_slhdsa_verify_internal(set, public_key, signature, &parts);
}
