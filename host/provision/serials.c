#include "host/provision/serials.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include "host/base/csv_table.h"
#include "host/base/decode.h"
#include "host/base/error.h"

#define SEPARATORS ",;\t|"
#define HEADING "^(device[ _-]*)?(serial[ _-]*(numbers?|no\\.?|nr\\.?|num|#|s)?|s/?n)[ :*]*$"
/* A long number that has lost its digits, a formula's error, or a row of sums. */
#define NO_SERIAL "^([0-9]([.,][0-9]+)?e\\+[0-9]+|#(n/a|[a-z0-9/]+[!?]|#+)|(grand )?total:?)$"

typedef struct {
    const char *path;
    regex_t heading;
    regex_t no_serial;
    buffer *list;
    struct header {
        char separator;
        unsigned line;
        size_t width; /* 0 if there is no header */
        size_t column;
        size_t matches;
    } header, tried;
} reading;

static bool matches(const regex_t *pattern, const char *text) {
    return regexec(pattern, text, 0, NULL, 0) == 0;
}

/* A title may read "Serial numbers" too, so the header is the widest row that has a heading. */
static bool consider_header(void *context, const csv_row *row) {
    reading *self = context;
    struct header found = {self->tried.separator, row->line, row->count, 0, 0};
    for (size_t i = 0; i < row->count; i++) {
        if (matches(&self->heading, row->cells[i])) {
            found.column = i;
            found.matches++;
        }
    }
    if (found.matches != 0 && found.width > self->header.width) {
        self->header = found;
    }
    return true;
}

static void find_header(reading *self, const char *text) {
    const char *first = strpbrk(text, SEPARATORS);
    self->header.separator = *(first != NULL ? first : SEPARATORS);
    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        self->tried.separator = *separator;
        if (!csv_visit(self->path, text, *separator, consider_header, self)) {
            error_clear();
        }
    }
}

bool serial_is_valid(const char *text) {
    ucs4_t character = 0;
    for (const uint8_t *at = (const uint8_t *)text; (at = u8_next(&character, at)) != NULL;) {
        if (uc_is_cntrl(character) || uc_is_general_category(character, UC_FORMAT)) {
            return false;
        }
    }
    return character == 0 && *text != '\0' && strlen(text) <= SERIAL_MAX_SIZE;
}

/* Why a row holds no serial number, or NULL. Without a header, anything that could be a title or a
 * heading is refused, since it would become a device. */
static const char *find_fault(const reading *self, const csv_row *row, const char *text) {
    if (self->header.width == 0 && row->count > 1) {
        return "there are several columns, and none is headed 'serial'";
    }
    if (self->header.width != 0 && row->count > self->header.width) {
        return "the row has more cells than the header; put quotation marks round a serial number "
               "that has a separator in it";
    }
    if (*text == '\0') {
        return "the row has no serial number";
    }
    if (!serial_is_valid(text)) {
        return "a serial number has at most 64 bytes, and no control or invisible character";
    }
    if (text[strspn(text, "`-=_*~.# ")] == '\0') {
        return "a rule or a code fence is no serial number; remove the line";
    }
    if (matches(&self->no_serial, text)) {
        return "a spreadsheet has put something else in a serial number's place; format the column "
               "as text, and remove any sums";
    }
    if (self->header.width == 0 &&
        (strchr(text, ' ') != NULL || strpbrk(text, "0123456789") == NULL)) {
        return "this may be a title; if it is a serial number, put the heading 'serial' above it";
    }
    return NULL;
}

static bool read_row(void *context, const csv_row *row) {
    reading *self = context;
    const char *text = self->header.column < row->count ? row->cells[self->header.column] : "";
    if (row->line <= self->header.line || matches(&self->heading, text)) {
        return true;
    }
    const char *fault = find_fault(self, row, text);
    if (fault != NULL) {
        return serial_is_valid(text)
                   ? FAIL(ERROR_INPUT, "%s:%u: '%s': %s", self->path, row->line, text, fault)
                   : FAIL(ERROR_INPUT, "%s:%u: %s", self->path, row->line, fault);
    }
    if (self->list->size / sizeof(serial_number) == SERIALS_MAX_COUNT) {
        return FAIL(ERROR_INPUT, "%s: a batch has at most %d devices", self->path,
                    SERIALS_MAX_COUNT);
    }
    serial_number *next = (serial_number *)buffer_extend(self->list, 0, sizeof *next);
    memcpy(next->text, text, strlen(text) + 1);
    next->line = row->line;
    return true;
}

static int compare_folded(const void *first, const void *second) {
    const char *a = ((const serial_number *)first)->text;
    const char *b = ((const serial_number *)second)->text;
    int order = 0;
    if (u8_casecmp((const uint8_t *)a, strlen(a), (const uint8_t *)b, strlen(b), NULL, UNINORM_NFD,
                   &order) != 0) {
        out_of_memory();
    }
    return order;
}

static bool check_distinct(const char *path, const buffer *list) {
    AUTO_BUFFER copy = {0};
    buffer_append(&copy, list->data, list->size);
    serial_number *sorted = (serial_number *)copy.data;
    const size_t count = copy.size / sizeof *sorted;
    qsort(sorted, count, sizeof *sorted, compare_folded);
    for (size_t i = 1; i < count; i++) {
        if (compare_folded(&sorted[i - 1], &sorted[i]) == 0) {
            return FAIL(ERROR_INPUT, "%s:%u: '%s' is on line %u too", path, sorted[i].line,
                        sorted[i].text, sorted[i - 1].line);
        }
    }
    return true;
}

static bool read_rows(reading *self, const char *text) {
    find_header(self, text);
    if (self->header.matches > 1) {
        return FAIL(ERROR_INPUT, "%s:%u: more than one column is headed as serial numbers",
                    self->path, self->header.line);
    }
    return csv_visit(self->path, text, self->header.separator, read_row, self) &&
           (self->list->size != 0 || FAIL(ERROR_INPUT, "%s: it has no serial numbers", self->path));
}

bool serials_read(const char *path, buffer *list) {
    const int flags = REG_EXTENDED | REG_ICASE | REG_NOSUB;
    AUTO_BUFFER file = {0};
    reading self = {.path = path, .list = list};
    if (!text_read(path, SERIALS_MAX_BYTES, &file)) {
        return false;
    }
    if (regcomp(&self.heading, HEADING, flags) != 0 ||
        regcomp(&self.no_serial, NO_SERIAL, flags) != 0) {
        out_of_memory();
    }
    const bool read = read_rows(&self, (const char *)file.data);
    regfree(&self.heading);
    regfree(&self.no_serial);
    return read && check_distinct(path, list);
}

char *serial_folder_name(const char *text) {
    AUTO_BUFFER name = {0};
    for (const char *at = text; *at != '\0'; at++) {
        const unsigned char byte = (unsigned char)*at;
        const bool is_plain = (byte < 0x80 && isalnum(byte)) || byte == '_' ||
                              (at != text && strchr("-.", byte) != NULL);
        if (is_plain) {
            buffer_append(&name, at, 1);
        } else {
            buffer_printf(&name, "%%%02X", byte);
        }
    }
    return text_format("%s", (const char *)name.data);
}
