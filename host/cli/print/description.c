#include "host/cli/print/description.h"

#include <string.h>

#include "host/cli/output.h"

enum {
    SHOWN_DIGITS = 64 /* of a TLV's value, in text */
};

static void print_tlvs(json_t *list) {
    size_t index = 0;
    json_t *item = NULL;
    AUTO_TABLE table = table_new(2, "\t\t\t>\t");
    json_array_foreach(list, index, item) {
        const char *meaning = json_string_value(json_object_get(item, "meaning"));
        const char *value =
            meaning != NULL ? meaning : json_string_value(json_object_get(item, "value"));
        const bool is_long = strlen(value) > SHOWN_DIGITS;
        table_cell(&table, "0x%04llx", json_integer_value(json_object_get(item, "type")));
        table_cell(&table, "%sprotected",
                   json_is_true(json_object_get(item, "protected")) ? "" : "un");
        table_cell(&table, "%s", json_string_value(json_object_get(item, "name")));
        table_cell(&table, "%lld", json_integer_value(json_object_get(item, "size")));
        table_cell(&table, "%.*s%s", is_long ? SHOWN_DIGITS / 2 : SHOWN_DIGITS, value,
                   is_long ? "..." : "");
    }
    output_table(&table);
}

static void print_components(json_t *list) {
    size_t index = 0;
    json_t *item = NULL;
    AUTO_TABLE table = table_new(2, "\t>\t\t");
    json_array_foreach(list, index, item) {
        table_cell(&table, "%s", json_string_value(json_object_get(item, "name")));
        table_cell(&table, "%lld bytes", json_integer_value(json_object_get(item, "size")));
        table_cell(&table, "at 0x%llx", json_integer_value(json_object_get(item, "offset")));
        table_cell(&table, "%s", json_string_value(json_object_get(item, "sha256")));
    }
    output_table(&table);
}

static char *scalar_text(const char *field, const json_t *value) {
    if (json_is_integer(value)) {
        const bool in_hex = strcmp(field, "flags") == 0 || strcmp(field, "load_address") == 0;
        return text_format(in_hex ? "0x%llx" : "%lld", json_integer_value(value));
    }
    if (json_is_boolean(value)) {
        return text_format("%s", json_is_true(value) ? "yes" : "no");
    }
    return text_format("%s", json_is_string(value) ? json_string_value(value) : "none");
}

/* NOLINTNEXTLINE(misc-no-recursion): descriptions nest three deep at most. */
static void print_fields(json_t *object, int indent) {
    const char *field = NULL;
    json_t *value = NULL;
    json_object_foreach(object, field, value) {
        AUTO_TEXT label = text_format("%*s%s:", indent, "", field);
        for (char *c = strchr(label, '_'); c != NULL; c = strchr(c, '_')) {
            *c = ' ';
        }
        if (json_is_object(value)) {
            output_text("%s\n", label);
            print_fields(value, indent + 2);
        } else if (json_array_size(value) > 0) {
            output_text("%s\n", label);
            (strcmp(field, "components") == 0 ? print_components : print_tlvs)(value);
        } else {
            AUTO_TEXT text = scalar_text(field, value);
            output_text("%-18s %s\n", label, text);
        }
    }
}

void print_description(json_t *description) {
    print_fields(description, 0);
    output_json(description);
}
