/* Remembers what the pure, slow functions of lib/crypto/ returned, by their entire input, so that a
 * long test can boot many thousand times. The linker puts these in their place, with --wrap. */
#include <string.h>

#include "host/base/buffer.h"
#include "lib/crypto/ed25519.h"
#include "lib/crypto/mldsa.h"
#include "lib/crypto/slhdsa.h"
#include "tests/sim/expect.h"

WRAP(pqb_slhdsa_verify);
WRAP(pqb_mldsa_verify);
WRAP(pqb_mldsa_verify_streamed);
WRAP(pqb_mldsa_prepare);
WRAP(pqb_ed25519_verify);
WRAP(pqb_ed25519_verify_streamed);
WRAP(pqb_ed25519_prepare);

enum {
    MEMORIES = 1024
};

typedef struct {
    buffer input;
    buffer output; /* what went to the sink */
    bool known;
    uint32_t result;
} memory;

static buffer input;

static void add(const void *bytes, size_t size) {
    buffer_append(&input, &size, sizeof size);
    buffer_append(&input, bytes, size);
}

static void begin(const char *function, uint32_t set) {
    input.size = 0;
    add(function, strlen(function));
    add(&set, sizeof set);
}

/* Ends the input with a source, and gives the copy that the real function must then read. That is
 * empty if the source cannot be read. */
static pqb_source add_last(const pqb_source *source) {
    buffer_extend(&input, 0, 4 - input.size % 4); /* prepared keys are aligned */
    uint8_t *copy = buffer_extend(&input, 0, source->size);
    if (!pqb_source_read(source, 0, copy, source->size)) {
        input.size -= source->size;
        return pqb_source_memory(copy, 0);
    }
    return pqb_source_memory(copy, source->size);
}

/* The memory of the input, or a blank one in place of the oldest. */
static memory *recall(void) {
    static memory memories[MEMORIES];
    static size_t oldest;
    for (memory *at = memories; at < memories + MEMORIES; at++) {
        if (at->input.size == input.size && memcmp(at->input.data, input.data, input.size) == 0) {
            return at;
        }
    }
    memory *blank = &memories[oldest++ % MEMORIES];
    blank->input.size = blank->output.size = 0;
    blank->known = false;
    buffer_append(&blank->input, input.data, input.size);
    return blank;
}

#define RESULT(at, call) ((at)->known ? (at)->result : ((at)->known = true, (at)->result = (call)))

pqb_verdict __wrap_pqb_slhdsa_verify(pqb_slhdsa_set set, const uint8_t *public_key,
                                     const pqb_source *signature, const void *context,
                                     size_t context_size, const void *message,
                                     size_t message_size) {
    begin(__func__, set);
    add(public_key, pqb_slhdsa_key_size(set));
    add(context, context_size);
    add(message, message_size);
    const pqb_source copy = add_last(signature);
    memory *at = recall();
    return RESULT(at, __real_pqb_slhdsa_verify(set, public_key, &copy, context, context_size,
                                               message, message_size));
}

static pqb_verdict verify_mldsa(bool prepared, pqb_mldsa_set set, const pqb_source *key,
                                const void *context, size_t context_size, const void *message,
                                size_t message_size, pqb_mldsa_work *work) {
    begin(prepared ? "prepared" : "streamed", set);
    add(message, message_size);
    add(context, context_size);
    add(pqb_mldsa_signature_buffer(set, work), pqb_mldsa_signature_size(set));
    const pqb_source copy = add_last(key);
    memory *at = recall();
    return RESULT(at, (prepared ? __real_pqb_mldsa_verify : __real_pqb_mldsa_verify_streamed)(
                          set, &copy, context, context_size, message, message_size, work));
}

pqb_verdict __wrap_pqb_mldsa_verify(pqb_mldsa_set set, const pqb_source *prepared_key,
                                    const void *context, size_t context_size, const void *message,
                                    size_t message_size, pqb_mldsa_work *work) {
    return verify_mldsa(true, set, prepared_key, context, context_size, message, message_size,
                        work);
}

pqb_verdict __wrap_pqb_mldsa_verify_streamed(pqb_mldsa_set set, const pqb_source *public_key,
                                             const void *context, size_t context_size,
                                             const void *message, size_t message_size,
                                             pqb_mldsa_work *work) {
    return verify_mldsa(false, set, public_key, context, context_size, message, message_size, work);
}

pqb_verdict __wrap_pqb_ed25519_verify(const pqb_source *prepared_key,
                                      const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE],
                                      const void *message, size_t message_size) {
    begin(__func__, 0);
    add(signature, PQB_ED25519_SIGNATURE_SIZE);
    add(message, message_size);
    const pqb_source copy = add_last(prepared_key);
    memory *at = recall();
    return RESULT(at, __real_pqb_ed25519_verify(&copy, signature, message, message_size));
}

pqb_verdict __wrap_pqb_ed25519_verify_streamed(const uint8_t public_key[PQB_ED25519_KEY_SIZE],
                                               const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE],
                                               const void *message, size_t message_size,
                                               pqb_ed25519_work *work) {
    begin(__func__, 0);
    add(public_key, PQB_ED25519_KEY_SIZE);
    add(signature, PQB_ED25519_SIGNATURE_SIZE);
    add(message, message_size);
    memory *at = recall();
    return RESULT(
        at, __real_pqb_ed25519_verify_streamed(public_key, signature, message, message_size, work));
}

static bool keep_output(void *context, const void *data, uint32_t size) {
    buffer_append(&((memory *)context)->output, data, size);
    return true;
}

static bool replay(const memory *at, const pqb_sink *out) {
    return out->write(out->context, at->output.data, (uint32_t)at->output.size);
}

bool __wrap_pqb_mldsa_prepare(pqb_mldsa_set set, const pqb_source *public_key, const pqb_sink *out,
                              pqb_mldsa_work *work) {
    begin(__func__, set);
    const pqb_source copy = add_last(public_key);
    memory *at = recall();
    const pqb_sink sink = {keep_output, at};
    return RESULT(at, __real_pqb_mldsa_prepare(set, &copy, &sink, work)) && replay(at, out);
}

bool __wrap_pqb_ed25519_prepare(const uint8_t public_key[PQB_ED25519_KEY_SIZE], const pqb_sink *out,
                                pqb_ed25519_work *work) {
    begin(__func__, 0);
    add(public_key, PQB_ED25519_KEY_SIZE);
    memory *at = recall();
    const pqb_sink sink = {keep_output, at};
    return RESULT(at, __real_pqb_ed25519_prepare(public_key, &sink, work)) && replay(at, out);
}
