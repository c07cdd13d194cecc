#include "host/image/input/intel_hex.h"

#include <ctype.h>
#include <openssl/crypto.h>
#include <string.h>

#include "host/base/decode.h"
#include "host/base/error.h"
#include "lib/crypto/bytes.h"

enum {
    RECORD_DATA,
    RECORD_END,
    RECORD_SEGMENT_BASE,
    RECORD_SEGMENT_ENTRY,
    RECORD_LINEAR_BASE,
    RECORD_LINEAR_ENTRY,
};

enum {
    OVERHEAD = 5, /* a record's length, address, type and checksum */
    BYTES_PER_LINE = 16,
    SNIFF_SIZE = 8192,
};

/* Blanks, with the mark that DOS tools leave at the end of a file. */
#define BLANKS " \t\x1A"
#define DIGITS "0123456789abcdefABCDEF"

typedef struct {
    segment_list *list;
    size_t line;
    uint64_t base;
    bool ended;
} hex_reader;

bool intel_hex_recognise(const buffer *file) {
    AUTO_BUFFER text = {0};
    (void)text_decode(file->data, file->size < SNIFF_SIZE ? file->size : SNIFF_SIZE, &text);
    for (const char *c = (const char *)text.data;
         !iscntrl((unsigned char)*c) || isspace((unsigned char)*c); c++) {
        if (*c == ':' && strspn(c + 1, DIGITS) >= 2 * OVERHEAD) {
            return true;
        }
    }
    return false;
}

static bool bad_line(const hex_reader *reader, const char *cause) {
    return FAIL(ERROR_INPUT, "%s: line %zu of the Intel HEX file %s", reader->list->path,
                reader->line, cause);
}

static bool apply_record(hex_reader *reader, const uint8_t *record) {
    const uint8_t size = record[0];
    const uint8_t type = record[3];
    const uint8_t *data = record + 4;
    if (type == RECORD_DATA) {
        return segments_add(reader->list, "", reader->base + (uint32_t)(record[1] << 8 | record[2]),
                            data, size);
    }
    if ((type == RECORD_SEGMENT_BASE || type == RECORD_LINEAR_BASE) && size == 2) {
        reader->base = (uint64_t)(data[0] << 8 | data[1]) << (type == RECORD_LINEAR_BASE ? 16 : 4);
        return true;
    }
    if (type == RECORD_LINEAR_ENTRY && size == 4) {
        reader->list->program.entry = pqb_load_be32(data);
        return true;
    }
    reader->ended = type == RECORD_END && size == 0;
    return reader->ended || (type == RECORD_SEGMENT_ENTRY && size == 4) ||
           bad_line(reader, "has an unknown type of record");
}

static bool read_line(hex_reader *reader, char *line) {
    line += strspn(line, BLANKS);
    if (*line == '\0' || *line == '#' || *line == ';' || strncmp(line, "//", 2) == 0) {
        return true;
    }
    if (reader->ended) {
        return bad_line(reader, "comes after the end-of-file record");
    }
    char *end = line + 1 + strspn(line + 1, DIGITS);
    if (*line != ':' || end[strspn(end, BLANKS)] != '\0') {
        return bad_line(reader, "is not a record");
    }
    *end = '\0';
    uint8_t record[OVERHEAD + UINT8_MAX];
    size_t size = 0;
    if (OPENSSL_hexstr2buf_ex(record, sizeof record, &size, line + 1, '\0') != 1 ||
        size < OVERHEAD || size != (size_t)OVERHEAD + record[0]) {
        return bad_line(reader, "has the wrong length");
    }
    uint8_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum += record[i];
    }
    return sum == 0 ? apply_record(reader, record) : bad_line(reader, "has a wrong checksum");
}

bool intel_hex_parse(const buffer *file, segment_list *list) {
    AUTO_BUFFER text = {0};
    if (!text_decode(file->data, file->size, &text)) {
        return FAIL(ERROR_INPUT, "%s: the Intel HEX file has zero bytes in its text", list->path);
    }
    hex_reader reader = {.list = list};
    for (char *rest = (char *)text.data; rest != NULL;) {
        reader.line++;
        if (!read_line(&reader, strsep(&rest, "\n"))) {
            return false;
        }
    }
    return reader.ended ||
           FAIL(ERROR_INPUT, "%s: the Intel HEX file is truncated: it has no end-of-file record",
                list->path);
}

static void append_record(buffer *text, uint8_t type, uint32_t address, const uint8_t *data,
                          size_t size) {
    uint8_t record[OVERHEAD + BYTES_PER_LINE] = {(uint8_t)size, (uint8_t)(address >> 8),
                                                 (uint8_t)address, type};
    for (size_t i = 0; i < size; i++) {
        record[4 + i] = data[i];
    }
    for (size_t i = 0; i < 4 + size; i++) {
        record[4 + size] -= record[i];
    }
    char digits[2 * sizeof record + 1] = "";
    OPENSSL_buf2hexstr_ex(digits, sizeof digits, NULL, record, OVERHEAD + size, '\0');
    buffer_printf(text, ":%s\n", digits);
}

void intel_hex_encode(const buffer *bytes, uint32_t address, buffer *text) {
    for (size_t done = 0; done < bytes->size;) {
        const uint32_t here = address + (uint32_t)done;
        if (done == 0 || here % 0x10000 == 0) {
            append_record(text, RECORD_LINEAR_BASE, 0,
                          (const uint8_t[]){(uint8_t)(here >> 24), (uint8_t)(here >> 16)}, 2);
        }
        const size_t room = BYTES_PER_LINE - here % BYTES_PER_LINE;
        const size_t size = bytes->size - done < room ? bytes->size - done : room;
        append_record(text, RECORD_DATA, here, bytes->data + done, size);
        done += size;
    }
    append_record(text, RECORD_END, 0, NULL, 0);
}
