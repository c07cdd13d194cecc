#include "host/server/api/fields.h"

#include <string.h>

#include "host/base/error.h"
#include "host/provision/json_file.h"

static const field *find(const field *fields, const char *name) {
    for (; fields != NULL && fields->name != NULL; fields++) {
        if (strcmp(fields->name, name) == 0) {
            return fields;
        }
    }
    FAIL(ERROR_INPUT, "this request takes no '%.64s'", name);
    return NULL;
}

static bool has_type(const json_t *value, field_type type) {
    switch (type) {
    case FIELD_TEXT:
        return json_is_string(value);
    case FIELD_NUMBER:
        return json_is_number(value);
    case FIELD_WHOLE:
        return json_integer_value(value) > 0;
    case FIELD_FLAG:
        return json_is_boolean(value);
    default:
        return json_is_object(value);
    }
}

static bool fits(const field *wanted, const json_t *value) {
    if (!wanted->is_list) {
        return has_type(value, wanted->type);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!has_type(json_array_get(value, i), wanted->type)) {
            return false;
        }
    }
    return json_is_array(value);
}

static bool take(const field *wanted, json_t *value, json_t *input) {
    static const char *const types[] = {
        [FIELD_TEXT] = "text in UTF-8",
        [FIELD_NUMBER] = "a number",
        [FIELD_WHOLE] = "a whole number from 1",
        [FIELD_FLAG] = "true or false",
        [FIELD_OBJECT] = "an object",
    };
    if (!fits(wanted, value)) {
        return FAIL(ERROR_INPUT, "'%s' must be %s%s", wanted->name,
                    wanted->is_list ? "a list, with each item " : "", types[wanted->type]);
    }
    if (json_object_get(input, wanted->name) != NULL) {
        return FAIL(ERROR_INPUT, "'%s' is given twice", wanted->name);
    }
    json_object_set(input, wanted->name, value);
    return true;
}

/* What is not valid becomes null, which has no field's type. */
static json_t *parse(const char *text, field_type type) {
    json_t *value =
        type == FIELD_TEXT ? json_string(text) : json_loads(text, JSON_DECODE_ANY, NULL);
    return value != NULL ? value : json_null();
}

static json_t *parse_list(char *text, field_type type) {
    json_t *items = json_array();
    for (char *rest = *text != '\0' ? text : NULL; rest != NULL;) {
        json_array_append_new(items, parse(strsep(&rest, ","), type));
    }
    return items;
}

bool fields_take_parameter(const field *fields, span name, span value, json_t *input) {
    AUTO_TEXT key = text_format("%.*s", (int)name.size, name.size != 0 ? (char *)name.data : "");
    AUTO_TEXT text =
        text_format("%.*s", (int)value.size, value.size != 0 ? (char *)value.data : "");
    if (strlen(key) != name.size || strlen(text) != value.size) {
        return FAIL(ERROR_INPUT, "the query has a zero byte");
    }
    const field *wanted = find(fields, key);
    if (wanted == NULL) {
        return false;
    }
    AUTO_JSON parsed = wanted->is_list ? parse_list(text, wanted->type) : parse(text, wanted->type);
    return take(wanted, parsed, input);
}

bool fields_take_body(const field *fields, span body, json_t *input) {
    json_error_t error;
    AUTO_JSON object = json_loadb(body.size != 0 ? (const char *)body.data : "", body.size,
                                  JSON_REJECT_DUPLICATES, &error);
    if (!json_is_object(object)) {
        return FAIL(ERROR_INPUT, "the body is not a JSON object%s%s", object == NULL ? ": " : "",
                    object == NULL ? error.text : "");
    }
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        const field *wanted = find(fields, json_object_iter_key(at));
        if (wanted == NULL || !take(wanted, json_object_iter_value(at), input)) {
            return false;
        }
    }
    return true;
}
