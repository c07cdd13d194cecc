#include "host/image/keys/pem.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <string.h>

#include "host/base/decode.h"
#include "host/base/error.h"

/* scrypt in 16 MiB: twice that is past what OpenSSL's own tools will decrypt. */
enum {
    SCRYPT_N = 1 << 14,
    SCRYPT_R = 8,
    SCRYPT_P = 5,
    SALT_SIZE = 16,
};

static bool contains(const buffer *text, const char *words) {
    return strstr((const char *)text->data, words) != NULL;
}

pem_kind pem_classify(const buffer *text) {
    /* Firmware may quote these words, but has zero bytes too. */
    if (text->size == 0 || memchr(text->data, 0, text->size) != NULL) {
        return PEM_NOT_A_KEY;
    }
    if (contains(text, "PRIVATE KEY-----")) {
        const bool encrypted =
            contains(text, "BEGIN ENCRYPTED ") || contains(text, "Proc-Type: 4,ENCRYPTED");
        return encrypted ? PEM_ENCRYPTED : PEM_PRIVATE;
    }
    return contains(text, "PUBLIC KEY-----") ? PEM_PUBLIC : PEM_NOT_A_KEY;
}

/* Without a callback, OpenSSL would prompt by itself. */
static int supply_passphrase(char *out, int room, int writing, void *context) {
    (void)writing;
    const buffer *passphrase = context;
    if (passphrase == NULL || passphrase->size == 0 || passphrase->size > (size_t)room) {
        return -1;
    }
    memcpy(out, passphrase->data, passphrase->size);
    return (int)passphrase->size;
}

EVP_PKEY *pem_decode(const char *path, const buffer *text, const buffer *passphrase) {
    const pem_kind kind = pem_classify(text);
    if (kind == PEM_NOT_A_KEY) {
        FAIL(ERROR_INPUT, "%s: it is not a key in PEM form, saved as UTF-8 or ASCII", path);
        return NULL;
    }
    AUTO_BUFFER lines = {0}; /* OpenSSL takes no lines that end in CR alone */
    (void)text_decode(text->data, text->size, &lines);
    BIO *input = BIO_new_mem_buf(lines.data, (int)lines.size);
    EVP_PKEY *key = NULL;
    if (input != NULL) {
        key = (kind == PEM_PUBLIC ? PEM_read_bio_PUBKEY : PEM_read_bio_PrivateKey)(
            input, NULL, supply_passphrase, (void *)passphrase);
    }
    BIO_free(input);
    ERR_clear_error();
    if (key == NULL) {
        FAIL(ERROR_INPUT, "%s: %s", path,
             kind == PEM_ENCRYPTED ? "the passphrase is wrong, or the key is damaged"
                                   : "the key is damaged, or of a kind that OpenSSL does not know");
    }
    return key;
}

/* Moves what was written to `out`, and frees the BIO. */
static bool collect(BIO *memory, bool written, buffer *out) {
    if (written) {
        char *text = NULL;
        const long size = BIO_get_mem_data(memory, &text);
        buffer_append(out, text, (size_t)size);
    }
    BIO_free(memory);
    return written || openssl_fail("encode a key");
}

static bool write_encrypted(BIO *memory, const EVP_PKEY *key, const buffer *passphrase) {
    PKCS8_PRIV_KEY_INFO *plain = EVP_PKEY2PKCS8(key);
    X509_ALGOR *scheme = PKCS5_pbe2_set_scrypt(EVP_aes_256_cbc(), NULL, SALT_SIZE, NULL, SCRYPT_N,
                                               SCRYPT_R, SCRYPT_P);
    X509_SIG *encrypted = NULL;
    if (plain != NULL && scheme != NULL) {
        encrypted =
            PKCS8_set0_pbe((const char *)passphrase->data, (int)passphrase->size, plain, scheme);
    }
    if (encrypted == NULL) {
        X509_ALGOR_free(scheme);
    }
    const bool written = encrypted != NULL && PEM_write_bio_PKCS8(memory, encrypted) == 1;
    X509_SIG_free(encrypted);
    PKCS8_PRIV_KEY_INFO_free(plain);
    return written;
}

bool pem_encode_public(const EVP_PKEY *key, buffer *out) {
    BIO *memory = BIO_new(BIO_s_mem());
    return collect(memory, memory != NULL && PEM_write_bio_PUBKEY(memory, key) == 1, out);
}

bool pem_encode_private(const EVP_PKEY *key, const buffer *passphrase, buffer *out) {
    BIO *memory = BIO_new(BIO_s_secmem());
    const bool written =
        memory != NULL && (passphrase != NULL ? write_encrypted(memory, key, passphrase)
                                              : PEM_write_bio_PrivateKey(memory, key, NULL, NULL, 0,
                                                                         NULL, NULL) == 1);
    return collect(memory, written, out);
}
