#include "host/image/product_class.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "host/base/error.h"
#include "host/image/keys/key.h"
#include "lib/crypto/bytes.h"

enum {
    UUID_DIGITS = 2 * PQB_CLASS_SIZE,
    NEARLY_A_UUID = 28, /* this many hexadecimal digits and dashes are not meant as a name */
};

/* RFC 9562, section 6.6. */
static const uint8_t dns_namespace[PQB_CLASS_SIZE] = {
    0x6B, 0xA7, 0xB8, 0x10, 0x9D, 0xAD, 0x11, 0xD1, 0x80, 0xB4, 0x00, 0xC0, 0x4F, 0xD4, 0x30, 0xC8};

static bool read_uuid(const char *text, uint8_t uuid[PQB_CLASS_SIZE]) {
    AUTO_BUFFER digits = {0};
    for (const char *c = text; *c != '\0'; c++) {
        buffer_append(&digits, c, isxdigit((unsigned char)*c) ? 1 : 0);
    }
    if (digits.size != UUID_DIGITS ||
        OPENSSL_hexstr2buf_ex(uuid, PQB_CLASS_SIZE, NULL, (const char *)digits.data, '\0') != 1) {
        return FAIL(ERROR_INPUT, "'%s' is not a UUID: it has %zu hexadecimal digits, not %d", text,
                    digits.size, UUID_DIGITS);
    }
    return class_is_set(uuid) || FAIL(ERROR_INPUT, "the UUID of all zeros stands for no class");
}

/* RFC 9562, section 5.5. */
static bool hash_name(const char *text, const uint8_t *space, uint8_t uuid[PQB_CLASS_SIZE]) {
    AUTO_BUFFER input = {0};
    buffer_append(&input, space, PQB_CLASS_SIZE);
    buffer_append(&input, text, strlen(text));
    uint8_t digest[EVP_MAX_MD_SIZE];
    if (!hash_bytes("SHA1", input.data, input.size, digest)) {
        return false;
    }
    memcpy(uuid, digest, PQB_CLASS_SIZE);
    uuid[6] = (uuid[6] & 0x0F) | 0x50;
    uuid[8] = (uuid[8] & 0x3F) | 0x80;
    return true;
}

static bool parse_in(const char *text, const uint8_t *space, uint8_t uuid[PQB_CLASS_SIZE]) {
    const size_t length = strlen(text);
    if (length == 0) {
        return FAIL(ERROR_INPUT, "the name of a class or vendor is empty");
    }
    const bool is_uuid =
        length >= NEARLY_A_UUID && strspn(text, "0123456789abcdefABCDEF-{} \r\n") == length;
    return is_uuid ? read_uuid(text, uuid) : hash_name(text, space, uuid);
}

bool class_parse(const char *text, const char *vendor, uint8_t uuid[PQB_CLASS_SIZE]) {
    uint8_t space[PQB_CLASS_SIZE];
    if (vendor == NULL) {
        return parse_in(text, dns_namespace, uuid);
    }
    return parse_in(vendor, dns_namespace, space) && parse_in(text, space, uuid);
}

bool class_is_set(const uint8_t uuid[PQB_CLASS_SIZE]) {
    return !pqb_all(uuid, 0, PQB_CLASS_SIZE);
}

class_text class_name(const uint8_t uuid[PQB_CLASS_SIZE]) {
    class_text result = {"none"};
    if (class_is_set(uuid)) {
        AUTO_TEXT hex = text_hex(uuid, PQB_CLASS_SIZE);
        snprintf(result.text, sizeof result.text, "%.8s-%.4s-%.4s-%.4s-%.12s", hex, hex + 8,
                 hex + 12, hex + 16, hex + 20);
    }
    return result;
}
