#include "host/fleet/label_file.h"

#include <ctype.h>
#include <stdlib.h>

#include "host/base/csv.h"
#include "host/base/csv_table.h"
#include "host/provision/json_file.h"

/* The first of these that a file has says which device a row is for. */
typedef enum {
    COLUMN_ID,
    COLUMN_DEVICE,
    COLUMN_SERIAL,
    COLUMN_NAME,
    COLUMN_TAGS,
    COLUMN_OTHER,
} column_kind;

typedef struct {
    char separator;
    unsigned line;
    size_t width;
    unsigned kinds; /* 1 << column_kind, but for COLUMN_OTHER; 0 until it is found */
    bool repeats;   /* some heading but the tags' comes twice */
    column_kind columns[CSV_MAX_COLUMNS];
} header;

typedef struct {
    label_file *out;
    fleet *fleet;
    const char *path;
    header header;
} reading;

/* Only a heading's letters count, so "Tag 2" is "tag". */
static column_kind kind_of(const char *heading) {
    static const struct {
        const char *letters;
        column_kind kind;
    } known[] = {
        {"id", COLUMN_ID},           {"deviceid", COLUMN_ID},         {"device", COLUMN_DEVICE},
        {"serial", COLUMN_SERIAL},   {"serialnumber", COLUMN_SERIAL}, {"name", COLUMN_NAME},
        {"devicename", COLUMN_NAME}, {"tags", COLUMN_TAGS},           {"tag", COLUMN_TAGS},
    };
    char letters[16] = "";
    for (size_t count = 0; *heading != '\0' && count < sizeof letters - 1; heading++) {
        if (isalpha((unsigned char)*heading)) {
            letters[count++] = (char)tolower((unsigned char)*heading);
        }
    }
    for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
        if (strcmp(letters, known[i].letters) == 0) {
            return known[i].kind;
        }
    }
    return COLUMN_OTHER;
}

static header read_header(const csv_row *row) {
    header found = {.line = row->line, .width = row->count};
    for (size_t i = 0; i < row->count; i++) {
        const column_kind kind = found.columns[i] = kind_of(row->cells[i]);
        found.repeats |= kind < COLUMN_TAGS && (found.kinds >> kind & 1) != 0;
        found.kinds |= kind != COLUMN_OTHER ? 1U << kind : 0;
    }
    const bool is_useful = __builtin_popcount(found.kinds) >= 2 && found.kinds >= 1 << COLUMN_NAME;
    found.kinds = is_useful ? found.kinds : 0;
    return found;
}

static bool look_for_header(void *context, const csv_row *row) {
    header *found = context;
    *found = read_header(row);
    return found->kinds == 0;
}

/* The first row that is a header with any separator. */
static header find_header(const char *text) {
    header best = {0};
    for (const char *separator = ",;\t|"; *separator != '\0'; separator++) {
        header found = {0};
        (void)csv_visit("", text, *separator, look_for_header, &found);
        error_clear();
        found.separator = *separator;
        best = found.kinds != 0 && (best.kinds == 0 || found.line < best.line) ? found : best;
    }
    return best;
}

static const char *keep(label_file *self, char *text) {
    buffer_append(&self->texts, (const void *)&text, sizeof text);
    return text;
}

static bool identify(reading *self, column_kind key, const char *cell, device_ref *device) {
    bool found = key <= COLUMN_DEVICE && hex_parse(cell, device->id, sizeof device->id);
    if (*cell == '\0') {
        return FAIL(ERROR_INPUT, "the row names no device");
    }
    if (!found && key == COLUMN_ID) {
        return FAIL(ERROR_INPUT, "'%s' is not a device's id of 32 hexadecimal digits", cell);
    }
    return (found || device_named(self->fleet, cell, device, &found)) &&
           (found || FAIL(ERROR_INPUT, "no device is named '%s'", cell));
}

static bool read_row(void *context, const csv_row *row) {
    reading *self = context;
    const header *head = &self->header;
    if (row->line <= head->line || read_header(row).kinds == head->kinds) {
        return true;
    }
    const char *where = keep(self->out, text_format("%s:%u", self->path, row->line));
    if (row->count > head->width) {
        return FAIL(ERROR_INPUT, "%s: more cells than headings; several tags in a cell need quotes",
                    where);
    }
    const column_kind key = (column_kind)__builtin_ctz(head->kinds);
    const char *device = "";
    label_change change = {0};
    AUTO_BUFFER tags = {0};
    for (size_t i = 0; i < row->count; i++) {
        const char *cell = csv_plain_cell(row->cells[i]);
        if (head->columns[i] == key) {
            device = cell;
        } else if (head->columns[i] == COLUMN_NAME && *cell != '\0') {
            change.name = keep(self->out, text_format("%s", cell));
        } else if (head->columns[i] == COLUMN_TAGS && *cell != '\0') {
            buffer_printf(&tags, "%s,", cell);
        }
    }
    change.clears_tags = tags.size != 0;
    change.add = tags.size != 0 ? keep(self->out, text_format("%s", tags.data)) : NULL;
    if (!identify(self, key, device, &change.device)) {
        return error_prefix(where);
    }
    change.device.name = where;
    buffer_append(&self->out->memory, &change, sizeof change);
    return true;
}

static int by_device(const void *a, const void *b) {
    return memcmp(((const label_change *)a)->device.id, ((const label_change *)b)->device.id,
                  PQB_DEVICE_ID_SIZE);
}

static bool same_text(const char *a, const char *b) {
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

/* Sorts the changes, and drops a row that only repeats another. */
static bool settle(label_file *self) {
    label_change *all = (label_change *)self->memory.data;
    const size_t count = self->memory.size / sizeof *all;
    qsort(all, count, sizeof *all, by_device);
    self->changes = all;
    self->count = 1;
    for (size_t i = 1; i < count; i++) {
        const label_change *last = &all[self->count - 1];
        if (by_device(last, &all[i]) != 0) {
            all[self->count++] = all[i];
        } else if (!same_text(last->name, all[i].name) || !same_text(last->add, all[i].add)) {
            return FAIL(ERROR_INPUT, "%s: %s has the same device, with another name or other tags",
                        all[i].device.name, last->device.name);
        }
    }
    return true;
}

bool label_file_parse(label_file *self, fleet *in, const char *name, const char *text) {
    reading work = {self, in, name, find_header(text)};
    if (work.header.kinds == 0) {
        return FAIL(ERROR_INPUT, "%s: no row has two of the headings id, name and tags", name);
    }
    if (work.header.repeats) {
        return FAIL(ERROR_INPUT, "%s:%u: two columns have the same heading", name,
                    work.header.line);
    }
    return csv_visit(name, text, work.header.separator, read_row, &work) &&
           (self->memory.size != 0 ||
            FAIL(ERROR_INPUT, "%s: there are no devices under the headings", name)) &&
           settle(self);
}

void label_file_free(label_file *self) {
    for (size_t i = 0; i < self->texts.size / sizeof(char *); i++) {
        text_free((char **)self->texts.data + i);
    }
    buffer_free(&self->texts);
    buffer_free(&self->memory);
}
