#include "tests/fuzz/support/notary.h"

#include <string.h>

#include "host/image/keys/key_set.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/ed25519.h"
#include "lib/store/tables.h"

WRAP(key_generate);
WRAP(key_sign);
WRAP(pqb_tables_ensure);
WRAP(key_verifies);
WRAP(pqb_slhdsa_verify);
WRAP(pqb_mldsa_verify_streamed);
WRAP(pqb_ed25519_verify_streamed);

enum {
    MAX_NOTES = 256,
    NOTE_SIZE = 32,
};

static uint8_t notes[MAX_NOTES][NOTE_SIZE];
static size_t note_count;

static void make_note(span context, span message, uint8_t note[NOTE_SIZE]) {
    AUTO_BUFFER both = {0};
    buffer_extend(&both, (uint8_t)context.size, 1);
    buffer_append(&both, context.data, context.size);
    buffer_append(&both, message.data, message.size);
    assert_true(hash_bytes("SHA256", both.data, both.size, note));
}

static span text_span(const char *text) {
    return (span){(const uint8_t *)text, strlen(text)};
}

void notary_sign(const char *context, const char *hash, span message) {
    uint8_t digest[EVP_MAX_MD_SIZE];
    if (hash != NULL) {
        assert_true(hash_bytes(hash, message.data, message.size, digest));
        message = (span){digest, (size_t)EVP_MD_get_size(EVP_get_digestbyname(hash))};
    }
    assert_true(note_count < MAX_NOTES);
    make_note(text_span(context), message, notes[note_count++]);
}

void notary_rewind(void) {
    static size_t kept = SIZE_MAX;
    kept = kept == SIZE_MAX ? note_count : kept;
    note_count = kept;
}

static pqb_verdict judge(span context, span message, span signature) {
    uint8_t note[NOTE_SIZE];
    AUTO_EXACT whole = exact_copy(signature);
    make_note(context, message, note);
    for (size_t i = 0; i < note_count && whole.size != 0 && whole.data[0] == NOTARY_MARK; i++) {
        if (pqb_equal(notes[i], note, NOTE_SIZE) == PQB_VALID) {
            return PQB_VALID;
        }
    }
    return PQB_INVALID;
}

static bool read_whole(const pqb_source *source, uint32_t size, buffer *out) {
    return source->size == size && pqb_source_read(source, 0, buffer_extend(out, 0, size), size);
}

/* With no prepared keys, every verification is a streamed one. */
pqb_err __wrap_pqb_tables_ensure(pqb_store *store) {
    (void)store;
    return PQB_OK;
}

/* A root key takes long to make, and needs no private half here. */
EVP_PKEY *__wrap_key_generate(const char *algorithm) {
    static uint8_t root[32];
    root[0]++;
    return strcmp(algorithm, ALGORITHM_ROOT_128S) == 0 ? key_from_raw(algorithm, root, sizeof root)
                                                       : __real_key_generate(algorithm);
}

bool __wrap_key_sign(EVP_PKEY *key, const key_message *message, buffer *out) {
    notary_sign(message->context, NULL, (span){message->bytes, message->size});
    buffer_extend(out, NOTARY_MARK, key_signature_size(key));
    return true;
}

bool __wrap_key_verifies(EVP_PKEY *key, const key_message *message, const uint8_t *signature,
                         size_t size) {
    return size == key_signature_size(key) &&
           judge(text_span(message->context), (span){message->bytes, message->size},
                 (span){signature, size}) == PQB_VALID;
}

pqb_verdict __wrap_pqb_slhdsa_verify(pqb_slhdsa_set set, const uint8_t *public_key,
                                     const pqb_source *signature, const void *context,
                                     size_t context_size, const void *message,
                                     size_t message_size) {
    AUTO_BUFFER bytes = {0};
    (void)public_key;
    return read_whole(signature, pqb_slhdsa_signature_size(set), &bytes)
               ? judge((span){context, context_size}, (span){message, message_size},
                       span_of(&bytes))
               : PQB_INVALID;
}

pqb_verdict __wrap_pqb_mldsa_verify_streamed(pqb_mldsa_set set, const pqb_source *public_key,
                                             const void *context, size_t context_size,
                                             const void *message, size_t message_size,
                                             pqb_mldsa_work *work) {
    AUTO_BUFFER key = {0};
    const span signature = {pqb_mldsa_signature_buffer(set, work), pqb_mldsa_signature_size(set)};
    return read_whole(public_key, pqb_mldsa_key_size(set), &key)
               ? judge((span){context, context_size}, (span){message, message_size}, signature)
               : PQB_INVALID;
}

pqb_verdict __wrap_pqb_ed25519_verify_streamed(const uint8_t public_key[PQB_ED25519_KEY_SIZE],
                                               const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE],
                                               const void *message, size_t message_size,
                                               pqb_ed25519_work *work) {
    (void)public_key;
    (void)work;
    return judge(text_span(""), (span){message, message_size},
                 (span){signature, PQB_ED25519_SIGNATURE_SIZE});
}
