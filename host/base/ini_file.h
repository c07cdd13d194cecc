/* INI files as people save them: any encoding and line ending that text_read takes, any letter case
 * and any indentation. A comment starts with ';' or '#', first on its line or after white space. */
#ifndef PQB_HOST_BASE_INI_FILE_H
#define PQB_HOST_BASE_INI_FILE_H

#include <stddef.h>

#include "host/base/error.h"
#include "host/base/number.h"

enum {
    INI_FILE_MAX_BYTES = 256 * 1024,
    INI_FILE_MAX_ENTRIES = 256,
    INI_FILE_MAX_LINE = 190, /* bytes, not counting indentation or a comment */
};

/* One `key = value`. Sections and keys are in lower case, with '_' for each run of ' ' and '-'. */
typedef struct {
    char *section; /* "" before the first heading */
    char *key;
    char *value; /* trimmed, and without any quotes around it */
    const char *path;
    unsigned line;
    unsigned section_line;
} ini_entry;

/* Start with {0}. The entries are in the file's order, and no section has a key twice. */
typedef struct {
    ini_entry entries[INI_FILE_MAX_ENTRIES];
    size_t count;
} ini_file;

/* `path` must last as long as `file`, which needs freeing even after a failure. */
bool ini_read(const char *path, ini_file *file);
/* The same for text that is already decoded. `path` is what messages call it. */
bool ini_parse_text(const char *path, const char *text, ini_file *file);
void ini_free(ini_file *file);
#define AUTO_INI __attribute__((cleanup(ini_free))) ini_file

/* NULL if there is no such entry. */
const ini_entry *ini_find(const ini_file *file, const char *section, const char *key);

/* INI_FAIL(entry, format, ...): fails with "file:line: cause", and is false. */
#define INI_FAIL(entry, ...) (ini_record((entry)->path, (entry)->line, __VA_ARGS__), error_false())
/* The same, at the line of the entry's section heading. */
#define INI_FAIL_SECTION(entry, ...)                                                               \
    (ini_record((entry)->path, (entry)->section_line, __VA_ARGS__), error_false())
void ini_record(const char *path, unsigned line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool ini_number(const ini_entry *entry, const number_kind *kind, double *value);

/* Reads a size or an address from `text`, which is the entry's value or a part of it. Hexadecimal
 * digits may be grouped, as in 0x2028_0000. */
bool ini_size(const ini_entry *entry, const char *text, uint32_t *value);

/* Takes yes or no, true or false, on or off, and 1 or 0. */
bool ini_flag(const ini_entry *entry, bool *value);

/* Refuses a file whose key `format` in `section` is later than `latest`. A missing one means 1.
 * Call this first, since a later format may have keys that this one does not. */
bool ini_check_format(const ini_file *file, const char *section, unsigned latest);

#endif
