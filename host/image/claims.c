#include "host/image/claims.h"

#include <ctype.h>
#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/number.h"

bool version_parse(const char *text, pqb_version *version) {
    static const uint32_t limits[] = {UINT8_MAX, UINT8_MAX, UINT16_MAX, UINT32_MAX};
    static const char separators[] = "..+";
    unsigned long long parts[4] = {0};
    const char *rest = text;
    for (size_t i = 0; i < 4 && isdigit((unsigned char)*rest); i++) {
        char *end = NULL;
        parts[i] = strtoull(rest, &end, 10);
        if (parts[i] > limits[i] || (*end != '\0' && *end != separators[i])) {
            break;
        }
        if (*end == '\0') {
            *version = (pqb_version){(uint8_t)parts[0], (uint8_t)parts[1], (uint16_t)parts[2],
                                     (uint32_t)parts[3]};
            return true;
        }
        rest = end + 1;
    }
    return FAIL(ERROR_INPUT,
                "'%s' is not MAJOR.MINOR.REVISION+BUILD, up to 255.255.65535+4294967295", text);
}

static bool decode_value(const char *value, buffer *bytes) {
    if (strncmp(value, "0x", 2) != 0) {
        buffer_append(bytes, value, strlen(value));
        return true;
    }
    const size_t size = strlen(value + 2) / 2;
    return OPENSSL_hexstr2buf_ex(buffer_extend(bytes, 0, size), size, NULL, value + 2, '\0') == 1 ||
           FAIL(ERROR_INPUT, "'%.40s' is not whole bytes in hexadecimal", value);
}

bool custom_tlv_parse(const char *tag, const char *value, buffer *tlvs) {
    uint32_t type = 0;
    if (!number_parse_u32(tag, &type) || !tlv_is_custom(type)) {
        return FAIL(ERROR_INPUT,
                    "'%s' is not a type from 0xa0 to 0xfffe, other than pqboot's "
                    "0x4a0 to 0x4a3",
                    tag);
    }
    tlv earlier;
    if (tlv_find(span_of(tlvs), (uint16_t)type, &earlier)) {
        return FAIL(ERROR_INPUT, "the type %s is given twice", tag);
    }
    AUTO_BUFFER bytes = {0};
    if (!decode_value(value, &bytes)) {
        return false;
    }
    if (bytes.size > CONTAINER_MAX_AREA) {
        return FAIL(ERROR_INPUT, "the value of %s is longer than %d bytes", tag,
                    CONTAINER_MAX_AREA);
    }
    tlv_append(tlvs, (uint16_t)type, bytes.data, bytes.size);
    return true;
}
