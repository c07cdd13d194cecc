#include "host/base/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/base/decode.h"
#include "host/base/error.h"

#define DIGITS "0123456789"

const number_unit number_percent[] = {{"", 1}, {"%", 1}, {NULL, 0}};

static const number_unit *find_unit(const char *name, const number_unit *units) {
    static const number_unit bare[] = {{"", 1}, {NULL, 0}};
    /* The micro sign and the Greek letter look alike, and both take two bytes. */
    const bool is_micro = strncmp(name, "\u00B5", 2) == 0 || strncmp(name, "\u03BC", 2) == 0;
    AUTO_TEXT plain = is_micro ? text_format("u%s", name + 2) : text_format("%s", name);
    for (const number_unit *unit = units != NULL ? units : bare; unit->name != NULL; unit++) {
        if (strcasecmp(plain, unit->name) == 0) {
            return unit;
        }
    }
    return NULL;
}

/* Scaling may leave a whole number a few bits off, as in 1.001 * 1000. */
static bool accepts(const number_kind *kind, double *value) {
    if (kind->whole) {
        if (fabs(*value - round(*value)) > 1e-15 * fabs(*value)) {
            return false;
        }
        *value = round(*value);
    }
    return isfinite(*value) && *value >= kind->least && *value <= kind->most;
}

bool number_read(const char *where, const char *text, const number_kind *kind, double *value) {
    AUTO_TEXT copy = text_format("%s", text);
    char *start = text_trim(copy);
    char *digits = start + (*start == '+' || *start == '-' ? 1 : 0);
    const size_t count = strspn(digits, DIGITS);
    char *mark = digits + count;
    const bool may_group = (*mark == ',' || (*mark == '.' && kind->whole)) && count >= 1 &&
                           count <= 3 && *digits != '0' && strspn(mark + 1, DIGITS) == 3;
    if (*mark == ',') {
        *mark = '.';
    }
    char *end = NULL;
    const double number = strtod(start, &end);
    /* strtod also takes "nan" and hexadecimal. */
    const bool is_decimal = end > start && strspn(start, DIGITS "+-.eE") >= (size_t)(end - start);
    const number_unit *unit = is_decimal ? find_unit(text_trim(end), kind->units) : NULL;
    if (unit != NULL) {
        double grouped = round(number * 1000) * unit->scale;
        if (may_group && accepts(kind, &grouped)) {
            return FAIL(ERROR_INPUT, "%s: '%s' is ambiguous; write %.0f or %g", where, text,
                        number * 1000, number);
        }
        double scaled = number * unit->scale;
        if (accepts(kind, &scaled)) {
            *value = scaled + 0.0; /* "-0" is 0 */
            return true;
        }
    }
    return FAIL(ERROR_INPUT, "%s: '%s' is not %s", where, text, kind->expected);
}

bool number_parse_u32(const char *text, uint32_t *value) {
    static const struct {
        const char *suffix;
        unsigned shift;
    } units[] = {{"", 0}, {"K", 10}, {"KiB", 10}, {"M", 20}, {"MiB", 20}};
    char *end = NULL;
    errno = 0;
    const unsigned long long number =
        strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)text[0]) || errno != 0) {
        return false;
    }
    for (size_t i = 0; i < sizeof units / sizeof units[0]; i++) {
        if (strcasecmp(end, units[i].suffix) == 0 && number <= UINT32_MAX >> units[i].shift) {
            *value = (uint32_t)number << units[i].shift;
            return true;
        }
    }
    return false;
}
