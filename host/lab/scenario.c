#include "host/lab/scenario.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

#include "host/base/csv_table.h"
#include "host/base/decode.h"
#include "host/base/error.h"
#include "host/base/file.h"
#include "host/base/names.h"
#include "host/base/number.h"

typedef enum {
    BATTERY,
    THREAT,
    WAKE,
    OTHER,
} column;

static const char *const column_names[] = {"battery", "threat", "wake"};

typedef struct {
    const char *path;
    scenario *out;
    unsigned header_line;
    column columns[CSV_MAX_COLUMNS];
    size_t width;           /* of the header; 0 before it */
    unsigned fraction_line; /* the first with a bare number between 0 and 1 */
    bool is_percent;        /* some battery level cannot be a fraction of 1 */
} reading;

/* Only letters and digits count, so "Battery (%)" and "threat_level" name columns too. */
static column column_named(const char *heading) {
    static const char *const endings[] = {"", "level", "pct", "percent"};
    AUTO_TEXT plain = text_format("%s", heading);
    size_t length = 0;
    for (const char *c = heading; *c != '\0'; c++) {
        if (isalnum((unsigned char)*c)) {
            plain[length++] = *c;
        }
    }
    plain[length] = '\0';
    for (column known = BATTERY; known < OTHER; known++) {
        const size_t stem = strlen(column_names[known]);
        for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
            if (strncasecmp(plain, column_names[known], stem) == 0 &&
                strcasecmp(plain + stem, endings[i]) == 0) {
                return known;
            }
        }
    }
    return OTHER;
}

static bool is_header(const csv_row *row) {
    for (size_t i = 0; i < row->count; i++) {
        if (column_named(row->cells[i]) == BATTERY) {
            return true;
        }
    }
    return false;
}

static bool has_column(const reading *self, column wanted) {
    for (size_t i = 0; i < self->width; i++) {
        if (self->columns[i] == wanted) {
            return true;
        }
    }
    return false;
}

static bool read_header(reading *self, const csv_row *row) {
    for (self->width = 0; self->width < row->count; self->width++) {
        const column named = column_named(row->cells[self->width]);
        if (named != OTHER && has_column(self, named)) {
            return FAIL(ERROR_INPUT, "%s:%u: there are two '%s' columns", self->path, row->line,
                        column_names[named]);
        }
        self->columns[self->width] = named;
    }
    return true;
}

static bool wake_parse(const char *name, pqb_wake *wake) {
    *wake = strcasecmp(name, "warm") == 0 ? PQB_WAKE_WARM : PQB_WAKE_COLD;
    return *wake == PQB_WAKE_WARM || strcasecmp(name, "cold") == 0;
}

static bool read_battery(reading *self, unsigned line, const char *cell, uint32_t *battery) {
    static const number_kind kind = {"a percentage from 0 to 100", 0, 100, false, number_percent};
    AUTO_TEXT where = text_format("%s:%u: battery", self->path, line);
    /* In a single column commas do not separate, but a row may still end with one. */
    const size_t length = strlen(cell);
    AUTO_TEXT number =
        text_format("%.*s", (int)length - (length > 0 && cell[length - 1] == ','), cell);
    double level = 0;
    if (!number_read(where, number, &kind, &level)) {
        return false;
    }
    self->is_percent |= level > 1 || strchr(cell, '%') != NULL;
    if (level > 0 && level < 1 && self->fraction_line == 0) {
        self->fraction_line = line;
    }
    /* Bands start at whole percentages, so rounding down changes no decision. */
    *battery = (uint32_t)level;
    return true;
}

/* Other columns are ignored, but not one that looks like a known column under a mistyped heading.
 */
static bool check_ignored(const reading *self, unsigned line, const char *cell) {
    pqb_situation unused;
    const column likely = threat_parse(cell, &unused.threat) ? THREAT
                          : wake_parse(cell, &unused.wake)   ? WAKE
                                                             : OTHER;
    return likely == OTHER || has_column(self, likely) ||
           FAIL(ERROR_INPUT, "%s:%u: '%s' is in an unknown column; head that column '%s'",
                self->path, line, cell, column_names[likely]);
}

static bool read_cell(reading *self, const csv_row *row, size_t index, pqb_situation *cycle) {
    const char *cell = index < row->count ? row->cells[index] : "";
    switch (self->columns[index]) {
    case BATTERY:
        return read_battery(self, row->line, cell, &cycle->battery);
    case THREAT:
        return *cell == '\0' || threat_parse(cell, &cycle->threat) ||
               FAIL(ERROR_INPUT, "%s:%u: threat: '%s' is not low, elevated or high", self->path,
                    row->line, cell);
    case WAKE:
        return *cell == '\0' || wake_parse(cell, &cycle->wake) ||
               FAIL(ERROR_INPUT, "%s:%u: wake: '%s' is not cold or warm", self->path, row->line,
                    cell);
    default:
        return check_ignored(self, row->line, cell);
    }
}

static bool read_row(void *context, const csv_row *row) {
    reading *self = context;
    scenario *out = self->out;
    if (row->line <= self->header_line) {
        return row->line < self->header_line || read_header(self, row);
    }
    if (row->count > self->width) {
        return FAIL(ERROR_INPUT,
                    "%s:%u: more cells than headings; a number with a decimal comma needs quotes "
                    "if commas separate the cells",
                    self->path, row->line);
    }
    if (out->count == SCENARIO_MAX_CYCLES) {
        return FAIL(ERROR_INPUT,
                    "%s:%u: more than the limit of %d cycles; for longer, see 'pqboot project'",
                    self->path, row->line, SCENARIO_MAX_CYCLES);
    }
    pqb_situation *cycle = &out->cycles[out->count];
    *cycle = (pqb_situation){.wake = out->count == 0 ? PQB_WAKE_COLD : PQB_WAKE_WARM};
    out->count++;
    for (size_t i = 0; i < self->width; i++) {
        if (!read_cell(self, row, i, cycle)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    char separator;
    unsigned line;
    size_t width; /* 0 if there is no header */
    bool is_settled;
} header_guess;

/* A title may read "Battery" too, so the header is the widest such row above the first cycle. */
static bool consider_header(void *context, const csv_row *row) {
    header_guess *guess = context;
    for (size_t i = 0; i < row->count && guess->width > 0; i++) {
        guess->is_settled |= isdigit((unsigned char)row->cells[i][0]) != 0;
    }
    if (!guess->is_settled && is_header(row) && row->count > guess->width) {
        guess->line = row->line;
        guess->width = row->count;
    }
    return true;
}

/* Takes the separator that gives the widest header. With one column, a comma is a decimal mark. */
static header_guess find_header(const char *text) {
    header_guess best = {.separator = ',', .line = UINT_MAX};
    for (const char *separator = ";,\t|"; *separator != '\0'; separator++) {
        header_guess guess = {.separator = *separator};
        if (!csv_visit("", text, *separator, consider_header, &guess)) {
            error_clear();
        }
        best = guess.width > best.width ? guess : best;
    }
    return best;
}

static bool read_file(const char *path, scenario *out) {
    AUTO_BUFFER file = {0};
    if (!text_read(path, SCENARIO_MAX_BYTES, &file)) {
        return false;
    }
    const char *text = (const char *)file.data;
    const header_guess header = find_header(text);
    reading self = {.path = path, .out = out, .header_line = header.line};
    if (!csv_visit(path, text, header.separator, read_row, &self)) {
        return false;
    }
    if (out->count == 0) {
        return FAIL(ERROR_INPUT, "%s: %s", path,
                    self.width == 0 ? "no row has the heading 'battery'"
                                    : "there are no cycles under the headings");
    }
    return self.is_percent || self.fraction_line == 0 ||
           FAIL(ERROR_INPUT,
                "%s:%u: no battery level is over 1, so they may be fractions; write 85%% or 85, "
                "not 0.85",
                path, self.fraction_line);
}

bool scenario_load(const char *name_or_path, scenario *out) {
    out->name = name_or_path;
    out->count = 0;
    AUTO_TEXT relative = text_format("scenarios/%s.csv", name_or_path);
    AUTO_TEXT shipped = file_shipped(relative);
    const bool is_shipped = strchr(name_or_path, '/') == NULL && file_exists(shipped);
    if (!is_shipped && !file_exists(name_or_path)) {
        return FAIL(ERROR_INPUT,
                    "%s: no such file, and not a shipped scenario (" SCENARIO_SHIPPED ")",
                    name_or_path);
    }
    return read_file(is_shipped ? shipped : name_or_path, out);
}
