#include <openssl/evp.h>

#include "host/fleet/hpke/suite.h"
#include "lib/crypto/bytes.h"
#include "tests/vectors/generator.h"

enum {
    MAX_SIZE = 200
};

/* Every length to past three blocks. Every other record ends in the key stream's last block. */
static void generate_cipher(int unused) {
    (void)unused;
    for (int size = 0; size <= MAX_SIZE; size++) {
        struct {
            uint8_t key[32], counter_and_nonce[16], text[MAX_SIZE];
        } in;
        generator_random(&in, sizeof in);
        const uint32_t counter =
            size % 2 ? UINT32_MAX - (uint32_t)(size - 1) / 64 : generator_below(1U << 31);
        pqb_store_le32(in.counter_and_nonce, counter);
        uint8_t out[MAX_SIZE];
        int written = 0;
        EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
        generator_require(cipher != NULL &&
                          EVP_EncryptInit(cipher, EVP_chacha20(), in.key, in.counter_and_nonce) &&
                          EVP_EncryptUpdate(cipher, out, &written, in.text, size));
        EVP_CIPHER_CTX_free(cipher);
        pqb_store_be32(in.counter_and_nonce, counter);
        generator_field("key", in.key, sizeof in.key);
        generator_field("counter", in.counter_and_nonce, 4);
        generator_field("nonce", in.counter_and_nonce + 4, AEAD_NONCE_SIZE);
        generator_field("pt", in.text, (size_t)size);
        generator_field("ct", out, (size_t)size);
        generator_result(true);
    }
}

typedef struct {
    aead_key key;
    uint8_t aad[MAX_SIZE], plain[MAX_SIZE], sealed[MAX_SIZE + AEAD_TAG_SIZE];
    size_t aad_size, size;
} message;

static void print_message(const message *m, bool is_authentic) {
    generator_field("key", m->key.key, sizeof m->key.key);
    generator_field("nonce", m->key.nonce, sizeof m->key.nonce);
    generator_field("aad", m->aad, m->aad_size);
    generator_field("pt", m->plain, m->size);
    generator_field("ct", m->sealed, m->size);
    generator_field("tag", m->sealed + m->size, AEAD_TAG_SIZE);
    generator_result(is_authentic);
}

static void print_flipped(message *m, uint8_t *part, size_t size, size_t bit) {
    if (size > 0) {
        part[bit / 8 % size] ^= (uint8_t)(1 << bit % 8);
        print_message(m, false);
        part[bit / 8 % size] ^= (uint8_t)(1 << bit % 8);
    }
}

/* Every length, and a change to every bit of the tag and to each of the other parts. */
static void generate_aead(int unused) {
    (void)unused;
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    for (size_t size = 0; size <= MAX_SIZE; size++) {
        message m;
        generator_random(&m, sizeof m);
        m.size = size;
        m.aad_size = size % 35;
        generator_require(aead_encrypt(suite, &m.key, (hpke_bytes){m.aad, m.aad_size},
                                       (hpke_bytes){m.plain, size}, m.sealed));
        print_message(&m, true);
        print_flipped(&m, m.sealed + size, AEAD_TAG_SIZE, size);
        print_flipped(&m, m.sealed, size, generator_below(1U << 16));
        print_flipped(&m, m.aad, m.aad_size, generator_below(1U << 16));
        print_flipped(&m, (uint8_t *)&m.key, sizeof m.key, generator_below(1U << 16));
        /* One more zero, which the padding alone would hide. */
        m.aad[m.aad_size++] = 0;
        print_message(&m, false);
    }
}

VECTOR_GENERATOR(chacha20, "chacha20", generate_cipher, 0)
VECTOR_GENERATOR(aead, "chacha20-poly1305", generate_aead, 0)
