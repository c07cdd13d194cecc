#include "lib/format/cbor_reader.h"

enum {
    ONE_BYTE_ARGUMENT = 24,
    EIGHT_BYTE_ARGUMENT = 27,
    INDEFINITE = 31,
    BREAK = 0xFF,
};

/* As a count of items: however many come before a break. */
#define UNTIL_BREAK UINT32_MAX

typedef struct {
    const uint8_t *at;
    uint32_t left;
} reader;

typedef struct {
    pqb_cbor_type type;
    uint32_t argument;
    uint32_t children;    /* the items inside it, which are still to be read */
    const uint8_t *bytes; /* what follows its head */
} item;

static uint8_t take(reader *in) {
    in->left--;
    return *in->at++;
}

static bool read_argument(reader *in, uint32_t info, uint32_t *argument) {
    *argument = info;
    if (info < ONE_BYTE_ARGUMENT) {
        return true;
    }
    uint32_t width = 1U << (info - ONE_BYTE_ARGUMENT);
    if (info > EIGHT_BYTE_ARGUMENT || width > in->left) {
        return false;
    }
    for (*argument = 0; width > 0; width--) {
        const uint8_t next = take(in);
        *argument = *argument >> 24 != 0 ? UINT32_MAX : *argument << 8 | next;
    }
    return true;
}

/* Reads an item's head, and the content of a string of definite length. */
static bool read_head(reader *in, item *out) {
    if (in->left == 0) {
        return false;
    }
    const uint8_t initial = take(in);
    const pqb_cbor_type type = (pqb_cbor_type)(initial >> 5);
    const bool sized = type >= PQB_CBOR_BYTES && type <= PQB_CBOR_MAP;
    out->type = type;
    if ((initial & INDEFINITE) == INDEFINITE) {
        out->children = UNTIL_BREAK;
        return sized;
    }
    /* Each child takes a byte at least, so this bound also keeps the count from wrapping. */
    if (!read_argument(in, initial & INDEFINITE, &out->argument) ||
        (sized && out->argument > in->left)) {
        return false;
    }
    out->bytes = in->at;
    out->children = type == PQB_CBOR_TAG;
    if (type == PQB_CBOR_ARRAY || type == PQB_CBOR_MAP) {
        out->children = type == PQB_CBOR_MAP ? 2 * out->argument : out->argument;
    } else if (sized) {
        in->at += out->argument;
        in->left -= out->argument;
    }
    return true;
}

/* Counts off a container's next item. False at its end, after any break has been read. */
static bool has_next(reader *in, uint32_t *children) {
    if (*children != UNTIL_BREAK) {
        return (*children)-- != 0;
    }
    return in->left == 0 || *in->at != BREAK || take(in) != BREAK;
}

/* Reads an item, and passes over all that is inside it. */
static bool read_item(reader *in, item *out) {
    uint32_t children[PQB_CBOR_MAX_DEPTH];
    uint32_t depth = 0;
    item inner;
    for (item *next = out;; next = &inner) {
        if (!read_head(in, next) || (next->children != 0 && depth == PQB_CBOR_MAX_DEPTH)) {
            return false;
        }
        if (next->children != 0) {
            children[depth++] = next->children;
        }
        while (depth > 0 && !has_next(in, &children[depth - 1])) {
            depth--;
        }
        if (depth == 0) {
            return true;
        }
    }
}

static bool is_text(const item *key, const char *text) {
    if (key->type != PQB_CBOR_TEXT || key->children != 0) {
        return false;
    }
    uint32_t i = 0;
    while (i < key->argument && text[i] != '\0' && key->bytes[i] == (uint8_t)text[i]) {
        i++;
    }
    return i == key->argument && text[i] == '\0';
}

bool pqb_cbor_read_map(const uint8_t *bytes, uint32_t size, pqb_cbor_field *fields,
                       uint32_t count) {
    reader in = {bytes, size};
    item map;
    if (!read_head(&in, &map) || map.type != PQB_CBOR_MAP) {
        return false;
    }
    while (has_next(&in, &map.children)) {
        item key;
        item value;
        if (!read_item(&in, &key) || !has_next(&in, &map.children) || !read_item(&in, &value)) {
            return false;
        }
        for (pqb_cbor_field *field = fields; field < fields + count; field++) {
            if (value.type == field->type && value.children == 0 && is_text(&key, field->key)) {
                field->found = true;
                field->value = value.argument;
                field->bytes = value.bytes;
            }
        }
    }
    return true;
}
