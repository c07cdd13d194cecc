#include "host/base/json.h"

#include "host/base/buffer.h"

json_t *json_text(const char *text) {
    json_t *value = text != NULL ? json_string(text) : json_null();
    if (value != NULL) {
        return value;
    }
    AUTO_TEXT ascii = text_format("%s", text);
    for (char *c = ascii; *c != '\0'; c++) {
        if ((unsigned char)*c > 0x7F) {
            *c = '?';
        }
    }
    return json_string(ascii);
}

json_t *json_hex(const void *bytes, size_t size) {
    AUTO_TEXT hex = text_hex(bytes, size);
    return json_string(hex);
}
