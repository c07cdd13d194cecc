#include "host/base/json.h"

#include <time.h>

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

json_t *json_time(int64_t seconds) {
    const time_t moment = (time_t)seconds;
    struct tm parts;
    char text[32] = "";
    if (gmtime_r(&moment, &parts) != NULL) {
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    }
    return json_string(text);
}
