#include "host/provision/json_file.h"

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <string.h>

#include "host/base/decode.h"
#include "host/base/error.h"
#include "host/base/file.h"

enum {
    SIZE_LIMIT = 1 << 20 /* parsed, JSON can take 80 times its size */
};

bool json_file_check(const char *name, const json_t *object, int latest) {
    const json_int_t found = json_integer_value(json_object_get(object, "format_version"));
    if (found > latest) {
        return FAIL(ERROR_INPUT, "%s: format version %" JSON_INTEGER_FORMAT " needs a later pqboot",
                    name, found);
    }
    return found >= 1 ||
           FAIL(ERROR_INPUT, "%s: its 'format_version' is missing or not valid", name);
}

json_t *json_file_read(const char *path, int latest) {
    AUTO_BUFFER text = {0};
    if (!text_read(path, SIZE_LIMIT, &text)) {
        return NULL;
    }
    json_error_t error;
    AUTO_JSON object =
        json_loadb((const char *)text.data, text.size, JSON_REJECT_DUPLICATES, &error);
    if (object == NULL) {
        FAIL(ERROR_INPUT, "%s: it is not JSON: line %d: %s", path, error.line, error.text);
        return NULL;
    }
    return json_file_check(path, object, latest) ? json_incref(object) : NULL;
}

bool json_file_write(const char *path, const json_t *object) {
    AUTO_TEXT json = json_dumps(object, JSON_INDENT(2));
    if (json == NULL) {
        return FAIL(ERROR_INTERNAL, "%s: cannot encode it", path);
    }
    AUTO_TEXT text = text_format("%s\n", json);
    return file_write(path, text, strlen(text), 0666);
}

bool hex_parse(const char *text, void *out, size_t size) {
    const bool parsed = text != NULL && strlen(text) == 2 * size &&
                        OPENSSL_hexstr2buf_ex(out, size, NULL, text, '\0') == 1;
    ERR_clear_error();
    return parsed;
}
