#include "tests/vectors/runner.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_KINDS = 64,
    MAX_FIELDS = 16,
    MAX_ALLOCATIONS = 256,
    MAX_FILE_SIZE = 8 << 20,
};

typedef struct {
    const char *name;
    void (*check)(int parameter);
    int parameter;
} kind;

static kind kinds[MAX_KINDS];
static size_t kind_count;

static struct {
    const char *names[MAX_FIELDS];
    vector_bytes fields[MAX_FIELDS];
    size_t field_count;
    void *allocations[MAX_ALLOCATIONS];
    size_t allocation_count;
    bool should_pass;
    bool has_outcome;
} record;

static const char *path = "vector_runner";
static unsigned line_number;
static unsigned mismatches;

static void require(bool condition, const char *problem, const char *subject) {
    if (!condition) {
        printf("%s:%u: %s%s\n", path, line_number, problem, subject);
        exit(2);
    }
}

void vector_register(const char *name, void (*check)(int parameter), int parameter) {
    require(kind_count < MAX_KINDS, "too many kinds: ", name);
    kinds[kind_count++] = (kind){name, check, parameter};
}

void *vector_allocate(size_t size) {
    require(record.allocation_count < MAX_ALLOCATIONS, "too many allocations", "");
    void *memory = malloc(size > 0 ? size : 1);
    require(memory != NULL, "out of memory", "");
    return record.allocations[record.allocation_count++] = memory;
}

static size_t field_index(const char *name) {
    size_t i = 0;
    while (i < record.field_count && strcmp(record.names[i], name) != 0) {
        i++;
    }
    return i;
}

bool vector_has_field(const char *name) {
    return field_index(name) < record.field_count;
}

vector_bytes vector_field(const char *name) {
    require(vector_has_field(name), "the record has no field ", name);
    return record.fields[field_index(name)];
}

const uint8_t *vector_sized_field(const char *name, uint32_t size) {
    const vector_bytes field = vector_field(name);
    require(field.size == size, "wrong size of field ", name);
    return field.data;
}

void vector_outcome(const char *way, bool passed) {
    record.has_outcome = true;
    if (passed != record.should_pass) {
        mismatches++;
        printf("%s:%u: %s should %s\n", path, line_number, way, passed ? "fail" : "pass");
    }
}

void vector_compare(const char *way, const char *field, const void *actual) {
    const vector_bytes expected = vector_field(field);
    vector_outcome(way, memcmp(actual, expected.data, expected.size) == 0);
}

static int hex_digit(char letter) {
    const bool is_decimal = letter >= '0' && letter <= '9';
    require(is_decimal || (letter >= 'a' && letter <= 'f'), "not lower-case hex", "");
    return is_decimal ? letter - '0' : letter - 'a' + 10;
}

static void add_field(const char *name, const char *hex) {
    const size_t length = strlen(hex);
    require(length % 2 == 0, "odd number of digits in ", name);
    require(record.field_count < MAX_FIELDS, "too many fields at ", name);
    const vector_bytes bytes = {vector_allocate(length / 2), (uint32_t)(length / 2)};
    for (size_t i = 0; i < bytes.size; i++) {
        bytes.data[i] = (uint8_t)(hex_digit(hex[2 * i]) << 4 | hex_digit(hex[2 * i + 1]));
    }
    record.names[record.field_count] = name;
    record.fields[record.field_count++] = bytes;
}

static void check_record(const kind *chosen, const char *result) {
    record.should_pass = strcmp(result, "pass") == 0;
    require(record.should_pass || strcmp(result, "fail") == 0, "unknown result ", result);
    chosen->check(chosen->parameter);
    require(record.has_outcome, "nothing was checked for kind ", chosen->name);
    for (size_t i = 0; i < record.allocation_count; i++) {
        free(record.allocations[i]);
    }
    memset(&record, 0, sizeof record);
}

/* Returns whether the line ended a record. */
static bool take_line(const kind *chosen, char *line) {
    if (line[0] == '#') {
        return false;
    }
    if (line[0] == '\0') {
        require(record.field_count == 0, "the record has no result", "");
        return false;
    }
    char *separator = strstr(line, " =");
    require(separator != NULL, "expected name = value", "");
    *separator = '\0';
    const char *value = separator + (separator[2] == ' ' ? 3 : 2);
    if (strcmp(line, "result") != 0) {
        add_field(line, value);
        return false;
    }
    check_record(chosen, value);
    return true;
}

/* Without stdio, which is slow over semihosting. */
static char *read_text(void) {
    const int file = open(path, O_RDONLY);
    require(file >= 0, "cannot open the file", "");
    const off_t size = lseek(file, 0, SEEK_END);
    require(size >= 0 && size <= MAX_FILE_SIZE, "the file is too large", "");
    char *text = calloc((size_t)size + 1, 1);
    require(text != NULL && lseek(file, 0, SEEK_SET) == 0 &&
                read(file, text, (size_t)size) == size && strlen(text) == (size_t)size,
            "cannot read the file as text", "");
    close(file);
    return text;
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: vector_runner KIND FILE", "");
    const kind *chosen = kinds;
    while (chosen < kinds + kind_count && strcmp(chosen->name, argv[1]) != 0) {
        chosen++;
    }
    require(chosen < kinds + kind_count, "unknown kind ", argv[1]);
    path = argv[2];
    char *text = read_text();
    unsigned records = 0;
    for (char *line = text, *next = NULL; line != NULL; line = next) {
        next = strchr(line, '\n');
        if (next != NULL) {
            *next++ = '\0';
        }
        line_number++;
        records += take_line(chosen, line);
    }
    require(record.field_count == 0, "the record has no result", "");
    free(text);
    printf("%s: %u records, %u mismatches\n", path, records, mismatches);
    return records > 0 && mismatches == 0 ? 0 : 1;
}
