#include "host/base/ini_file.h"

#include <ctype.h>
#include <ini.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "host/base/decode.h"

typedef struct {
    ini_file *file;
    char *rest;      /* the lines not yet read, or NULL */
    ini_entry place; /* only its path and lines are set */
    bool pending;    /* inih was given a line that should yield an entry, and it has not */
    bool failed;
} parser;

void ini_record(const char *path, unsigned line, const char *format, ...) {
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_record(ERROR_INPUT, "%s:%u: %s", path, line, cause);
}

static char *without_comment(char *line) {
    for (char *c = line; *c != '\0'; c++) {
        if ((*c == ';' || *c == '#') && (c == line || isspace((unsigned char)c[-1]))) {
            *c = '\0';
            break;
        }
    }
    return text_trim(line);
}

/* inih would cut a long line in two, and drop whatever follows a heading. */
static bool check_line(parser *self, const char *line, size_t room) {
    if (strlen(line) > INI_FILE_MAX_LINE || strlen(line) >= room) {
        return INI_FAIL(&self->place, "the line is longer than %d bytes", INI_FILE_MAX_LINE);
    }
    self->pending = line[0] != '\0' && line[0] != '[';
    if (line[0] != '[') {
        return true;
    }
    self->place.section_line = self->place.line;
    const char *close = strchr(line, ']');
    return (close != NULL && (close[1] == '\0' || close[1] == ';' || close[1] == '#')) ||
           INI_FAIL(&self->place, "a heading is written [like-this], on a line of its own");
}

/* Hands inih one line. It is trimmed, or inih would join an indented line to the one before. */
static char *next_line(char *out, int room, void *stream) {
    parser *self = stream;
    if (self->failed || self->pending || self->rest == NULL) {
        return NULL;
    }
    const char *line = without_comment(strsep(&self->rest, "\n"));
    self->place.line++;
    self->failed = !check_line(self, line, (size_t)room);
    return self->failed ? NULL : memcpy(out, line, strlen(line) + 1);
}

static char *plain_name(const char *typed) {
    char *name = text_format("%s", typed);
    char *to = name;
    for (const char *from = text_trim(name); *from != '\0'; from++) {
        if (!isspace((unsigned char)*from) && *from != '-') {
            *to++ = (char)tolower((unsigned char)*from);
        } else if (to == name || to[-1] != '_') {
            *to++ = '_';
        }
    }
    *to = '\0';
    return name;
}

static char *unquoted(const char *value) {
    const int length = (int)strlen(value);
    const bool is_quoted =
        length >= 2 && (value[0] == '"' || value[0] == '\'') && value[length - 1] == value[0];
    return is_quoted ? text_format("%.*s", length - 2, value + 1) : text_format("%s", value);
}

static bool add_entry(parser *self, const char *section, const char *key, const char *value) {
    ini_file *file = self->file;
    if (file->count == INI_FILE_MAX_ENTRIES) {
        return INI_FAIL(&self->place, "there are more than %d keys", INI_FILE_MAX_ENTRIES);
    }
    ini_entry *entry = &file->entries[file->count++];
    *entry = self->place;
    entry->section = plain_name(section);
    entry->key = plain_name(key);
    entry->value = unquoted(value);
    const ini_entry *first = ini_find(file, entry->section, entry->key);
    return first == entry ||
           INI_FAIL(entry, "'%s' is already given on line %u", entry->key, first->line);
}

static int take_entry(void *user, const char *section, const char *key, const char *value) {
    parser *self = user;
    self->pending = false;
    self->failed = !add_entry(self, section, key, value);
    return !self->failed;
}

bool ini_read(const char *path, ini_file *file) {
    AUTO_BUFFER text = {0};
    return text_read(path, INI_FILE_MAX_BYTES, &text) &&
           ini_parse_text(path, (const char *)text.data, file);
}

bool ini_parse_text(const char *path, const char *text, ini_file *file) {
    AUTO_TEXT lines = text_format("%s", text);
    parser self = {.file = file, .rest = lines, .place = {.path = path}};
    const int bad_line = ini_parse_stream(next_line, &self, take_entry, &self);
    return !self.failed &&
           (bad_line == 0 ||
            INI_FAIL(&self.place, "expected 'key = value', a [section] or a # comment"));
}

void ini_free(ini_file *file) {
    for (size_t i = 0; i < file->count; i++) {
        text_free(&file->entries[i].section);
        text_free(&file->entries[i].key);
        text_free(&file->entries[i].value);
    }
    file->count = 0;
}

const ini_entry *ini_find(const ini_file *file, const char *section, const char *key) {
    for (size_t i = 0; i < file->count; i++) {
        const ini_entry *entry = &file->entries[i];
        if (strcmp(entry->section, section) == 0 && strcmp(entry->key, key) == 0) {
            return entry;
        }
    }
    return NULL;
}

bool ini_number(const ini_entry *entry, const number_kind *kind, double *value) {
    AUTO_TEXT where = text_format("%s:%u: %s", entry->path, entry->line, entry->key);
    return number_read(where, entry->value, kind, value);
}

bool ini_size(const ini_entry *entry, const char *text, uint32_t *value) {
    enum {
        KIB = 1024,
        MIB = 1024 * 1024,
    };
    /* Flash is never sold by the thousand, so KB is KiB. */
    static const number_unit units[] = {{"", 1},      {"B", 1},     {"bytes", 1}, {"K", KIB},
                                        {"KB", KIB},  {"KiB", KIB}, {"M", MIB},   {"MB", MIB},
                                        {"MiB", MIB}, {0}};
    static const number_kind kind = {"a size or an address, such as 64K, 1.5 MiB or 0x10000", 0,
                                     UINT32_MAX, true, units};
    if (strncasecmp(text, "0x", 2) == 0) {
        AUTO_BUFFER digits = {0};
        for (const char *c = text; *c != '\0'; c++) {
            buffer_append(&digits, c, *c != '_' && *c != ' ' ? 1 : 0);
        }
        return number_parse_u32((const char *)digits.data, value) ||
               INI_FAIL(entry, "%s: '%s' is not %s", entry->key, text, kind.expected);
    }
    AUTO_TEXT where = text_format("%s:%u: %s", entry->path, entry->line, entry->key);
    double number = 0;
    const bool read = number_read(where, text, &kind, &number);
    *value = read ? (uint32_t)number : 0;
    return read;
}

bool ini_flag(const ini_entry *entry, bool *value) {
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        if (strcasecmp(entry->value, words[i]) == 0) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return INI_FAIL(entry, "%s: '%s' is not yes or no", entry->key, entry->value);
}

bool ini_check_format(const ini_file *file, const char *section, unsigned latest) {
    static const number_kind kind = {"a format version, such as 1", 1, 1e9, true, NULL};
    const ini_entry *entry = ini_find(file, section, "format");
    double format = 1;
    if (entry == NULL) {
        return true;
    }
    return ini_number(entry, &kind, &format) &&
           (format <= latest ||
            INI_FAIL(entry, "format %.0f needs a newer pqboot; this one reads up to format %u",
                     format, latest));
}
