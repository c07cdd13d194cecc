#include "host/image/keys/signer.h"

#include <inttypes.h>

#include "host/base/error.h"
#include "host/base/process.h"

enum {
    OUTPUT_LIMIT = 128 << 10 /* so that a signature in hexadecimal is still named for what it is */
};

static bool run_signer(const key_set *keys, key_id id, const key_message *message,
                       buffer *signature) {
    AUTO_TEXT name = text_format("PQBOOT_KEY=%s", key_name(id));
    AUTO_TEXT algorithm = text_format("PQBOOT_ALGORITHM=%s", key_algorithm(keys->key[id]));
    AUTO_TEXT context = text_format("PQBOOT_CONTEXT=%s", message->context);
    AUTO_BUFFER input = {0};
    buffer_append(&input, message->bytes, message->size);
    const process_request request = {
        .arguments = (const char *const[]){"/bin/sh", "-c", keys->signer, NULL},
        .name = "the signer",
        .environment = (const char *const[]){name, algorithm, context, NULL},
        .input = &input,
        .output = signature,
        .output_limit = OUTPUT_LIMIT,
    };
    process_result result;
    if (!process_run(&request, &result)) {
        return false;
    }
    if (result.status != 0) {
        return FAIL(ERROR_UNAVAILABLE, "the signer ended with status %d for the key %s",
                    result.status, key_name(id));
    }
    const uint32_t size = key_signature_size(keys->key[id]);
    return signature->size == size ||
           FAIL(ERROR_REFUSED,
                "the signer returned %zu bytes for the key %s, but a raw %s signature has %" PRIu32,
                signature->size, key_name(id), key_algorithm(keys->key[id]), size);
}

bool signer_sign(const key_set *keys, key_id id, const key_message *message, buffer *out) {
    const bool external = keys->signer != NULL;
    if (keys->key[id] == NULL || (!external && (keys->private_keys & 1U << id) == 0)) {
        return FAIL(ERROR_INPUT, "there is no key %s to sign with", key_name(id));
    }
    AUTO_BUFFER signature = {0};
    if (!(external ? run_signer(keys, id, message, &signature)
                   : key_sign(keys->key[id], message, &signature))) {
        return false;
    }
    if (!key_verifies(keys->key[id], message, signature.data, signature.size)) {
        return FAIL(ERROR_REFUSED, "the signature that %s made is not valid for %s.pub.pem",
                    external ? "the signer" : "OpenSSL", key_name(id));
    }
    buffer_append(out, signature.data, signature.size);
    return true;
}
