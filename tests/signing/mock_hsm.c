/* A command for --signer: signs standard input with the key $PQBOOT_KEY of a folder. Like most
 * HSMs, it makes a different post-quantum signature each time. */
#include <openssl/core_names.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/file.h"
#include "host/image/keys/pem.h"

static bool sign_hedged(EVP_PKEY *key, char *context, buffer *out) {
    uint8_t input[128];
    const size_t input_size = fread(input, 1, sizeof input, stdin);
    const OSSL_PARAM parameters[] = {
        OSSL_PARAM_construct_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, context,
                                          strlen(context)),
        OSSL_PARAM_END};
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    size_t size = key_signature_size(key);
    const bool done =
        EVP_DigestSignInit_ex(state, NULL, NULL, NULL, NULL, key, parameters) == 1 &&
        EVP_DigestSign(state, buffer_extend(out, 0, size), &size, input, input_size) == 1;
    EVP_MD_CTX_free(state);
    return done;
}

int main(int argc, char **argv) {
    const char *name = getenv("PQBOOT_KEY");
    char *context = getenv("PQBOOT_CONTEXT");
    if (argc != 2 || name == NULL || context == NULL) {
        return 2;
    }
    AUTO_TEXT path = text_format("%s/%s.pem", argv[1], name);
    AUTO_BUFFER text = {0};
    AUTO_KEY key = file_read(path, 65536, &text) ? pem_decode(path, &text, NULL) : NULL;
    AUTO_BUFFER signature = {0};
    const bool done = key != NULL && sign_hedged(key, context, &signature) &&
                      fwrite(signature.data, signature.size, 1, stdout) == 1;
    return done ? 0 : 1;
}
