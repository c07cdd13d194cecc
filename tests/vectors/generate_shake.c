#include <openssl/evp.h>

#include "tests/vectors/generator.h"

/* Every length of input and of output, to past two blocks. */
static void generate_shake(int bits) {
    uint8_t message[350];
    uint8_t out[sizeof message];
    for (size_t size = 0; size < sizeof message; size++) {
        const size_t out_size = sizeof out - size;
        generator_random(message, size);
        EVP_MD_CTX *context = EVP_MD_CTX_new();
        generator_require(context != NULL &&
                          EVP_DigestInit(context, bits == 128 ? EVP_shake128() : EVP_shake256()) &&
                          EVP_DigestUpdate(context, message, size) &&
                          EVP_DigestFinalXOF(context, out, out_size));
        EVP_MD_CTX_free(context);
        generator_field("msg", message, size);
        generator_field("out", out, out_size);
        generator_result(true);
    }
}

VECTOR_GENERATOR(shake128, "shake128", generate_shake, 128)
VECTOR_GENERATOR(shake256, "shake256", generate_shake, 256)
