#include "host/firmware/firmware.h"

#include <string.h>
#include <strings.h>

#include "host/firmware/elf_file.h"
#include "host/firmware/intel_hex.h"
#include "host/keys/pem.h"
#include "host/signing/container.h"
#include "host/util/file.h"

enum {
    MAX_FIRMWARE_FILE = 256 << 20 /* room for an ELF file's debugging information */
};

void firmware_free(firmware *self) {
    buffer_free(&self->bytes);
}

static bool starts_with(const buffer *file, const char *magic) {
    return file->size >= strlen(magic) && memcmp(file->data, magic, strlen(magic)) == 0;
}

/* Files that are easily given by mistake, and would be useless or harmful as a raw payload. */
static const char *unsupported_format(const buffer *file) {
    const char *text = (const char *)file->data;
    if (starts_with(file, "S") && strspn(text + 1, "0123456789ABCDEFabcdef") >= 9) {
        return "a Motorola S-record file";
    }
    if (starts_with(file, "UF2\nWQ]\x9E")) {
        return "a UF2 file";
    }
    if (starts_with(file, "\x96\xF3\xB8\x3D")) {
        return "a big-endian MCUboot image";
    }
    return pem_classify(file) != PEM_NOT_A_KEY ? "a key" : NULL;
}

static bool place(segment_list *list, const firmware_placement *placement, firmware *out) {
    for (size_t i = 0; i < placement->excluded_count; i++) {
        if (!segments_exclude(list, placement->excluded[i])) {
            return false;
        }
    }
    out->has_address = true;
    return segments_sort(list) && segments_check(list, placement->slot) &&
           segments_flatten(list, placement->erased, &out->bytes, &out->address);
}

bool firmware_read(const char *path, const firmware_placement *placement, firmware *out) {
    AUTO_BUFFER file = {0};
    AUTO_SEGMENTS list = {.path = path};
    if (!file_read(path, MAX_FIRMWARE_FILE, &file)) {
        return false;
    }
    if (elf_file_recognise(&file)) {
        out->format = "elf";
        if (!elf_file_parse(&file, &list)) {
            return false;
        }
        out->width = elf_file_width(&file);
        return place(&list, placement, out);
    }
    if (intel_hex_recognise(&file)) {
        out->format = "hex";
        return intel_hex_parse(&file, &list) && place(&list, placement, out);
    }
    const char *unsupported = unsupported_format(&file);
    if (unsupported != NULL) {
        return FAIL(STATUS_USAGE, "%s: it is %s; give a binary, ELF or Intel HEX file", path,
                    unsupported);
    }
    if (placement->excluded_count > 0) {
        return FAIL(STATUS_USAGE, "%s: a binary has no segments for --exclude to leave out", path);
    }
    *out = (firmware){.format = "binary", .bytes = file};
    file = (buffer){0};
    return true;
}

bool firmware_read_signed(const char *path, buffer *out) {
    if (!file_read(path, CONTAINER_MAX_FILE, out)) {
        return false;
    }
    if (!intel_hex_recognise(out)) {
        return true;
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
        return FAIL(STATUS_USAGE, "%s: the image passes the end of the address space", path);
    }
    AUTO_BUFFER text = {0};
    intel_hex_encode(bytes, address, &text);
    return file_write(path, text.data, text.size, 0666);
}
