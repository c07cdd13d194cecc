#include "host/image/input/firmware.h"

#include <string.h>
#include <strings.h>

#include "host/base/file.h"
#include "host/image/container.h"
#include "host/image/input/elf_file.h"
#include "host/image/input/file_kind.h"
#include "host/image/input/intel_hex.h"

enum {
    MAX_FIRMWARE_FILE = 256 << 20 /* room for an ELF file's debugging information */
};

void firmware_free(firmware *self) {
    buffer_free(&self->bytes);
}

static bool lay_out(segment_list *list, const firmware_placement *placement, firmware *out) {
    for (size_t i = 0; i < placement->excluded_count; i++) {
        if (!segments_exclude(list, placement->excluded[i])) {
            return false;
        }
    }
    out->has_address = true;
    out->program = list->program;
    if (!segments_sort(list)) {
        return false;
    }
    if (placement->relative_mark != 0) {
        segments_move_if_marked(list, placement->relative_mark, placement->slot);
    }
    return segments_check(list, placement->slot) &&
           segments_flatten(list, placement->erased, &out->bytes, &out->address);
}

static bool check_not_utf16(const char *path, const char *kind) {
    return kind == NULL || strcmp(kind, FILE_KIND_UTF16) != 0 ||
           FAIL(ERROR_INPUT, "%s: it is %s; if it is Intel HEX, save it as UTF-8", path, kind);
}

bool firmware_read(const char *path, const firmware_placement *placement, firmware *out) {
    AUTO_BUFFER file = {0};
    AUTO_SEGMENTS list = {.path = path};
    if (!file_read(path, MAX_FIRMWARE_FILE, &file)) {
        return false;
    }
    if (elf_file_recognise(&file)) {
        out->format = "elf";
        return elf_file_parse(&file, &list) && lay_out(&list, placement, out);
    }
    if (intel_hex_recognise(&file)) {
        out->format = "hex";
        return intel_hex_parse(&file, &list) && lay_out(&list, placement, out);
    }
    const char *unsupported = NULL;
    if (!file_kind(span_of(&file), &unsupported)) {
        return false;
    }
    if (unsupported != NULL) {
        return check_not_utf16(path, unsupported) &&
               FAIL(ERROR_INPUT, "%s: it is %s; give a binary, ELF or Intel HEX file", path,
                    unsupported);
    }
    if (placement->excluded_count > 0) {
        return FAIL(ERROR_INPUT, "%s: a binary has no segments for --exclude to leave out", path);
    }
    *out = (firmware){.format = "binary", .bytes = file};
    file = (buffer){0};
    return true;
}

bool firmware_read_signed(const char *path, buffer *out) {
    return file_read(path, CONTAINER_MAX_FILE, out) && firmware_decode_signed(path, out);
}

bool firmware_decode_signed(const char *path, buffer *out) {
    if (!intel_hex_recognise(out)) {
        const char *kind = NULL;
        return file_kind(span_of(out), &kind) && check_not_utf16(path, kind);
    }
    AUTO_BUFFER text = *out;
    *out = (buffer){0};
    AUTO_SEGMENTS list = {.path = path};
    uint64_t address = 0;
    return intel_hex_parse(&text, &list) && segments_sort(&list) &&
           segments_flatten(&list, 0xFF, out, &address);
}

bool firmware_write(const char *path, const buffer *bytes, uint32_t address) {
    const char *ending = strrchr(path, '.');
    if (ending == NULL || strcasecmp(ending, ".hex") != 0) {
        return file_write(path, bytes->data, bytes->size, 0666);
    }
    if (bytes->size - 1 > UINT32_MAX - address) {
        return FAIL(ERROR_INPUT, "%s: the image passes the end of the address space", path);
    }
    AUTO_BUFFER text = {0};
    intel_hex_encode(bytes, address, &text);
    return file_write(path, text.data, text.size, 0666);
}
