/* Firmware files: raw binaries, ELF and Intel HEX, recognised by their content. */
#ifndef PQB_HOST_IMAGE_INPUT_FIRMWARE_H
#define PQB_HOST_IMAGE_INPUT_FIRMWARE_H

#include "host/image/input/segments.h"

/* How an ELF or HEX file is laid out as a binary. */
typedef struct {
    firmware_slot slot;
    uint8_t erased;           /* fills the gaps */
    const uint32_t *excluded; /* the addresses of segments to leave out */
    size_t excluded_count;
    /* 0, or a first word that marks a program whose addresses are offsets into the slot. */
    uint32_t relative_mark;
} firmware_placement;

/* Start with {0}. */
typedef struct {
    const char *format; /* "binary", "elf" or "hex" */
    buffer bytes;
    program_facts program;
    bool has_address;
    uint64_t address;
} firmware;

void firmware_free(firmware *self);
#define AUTO_FIRMWARE __attribute__((cleanup(firmware_free))) firmware

/* Reads the input of `sign`. */
bool firmware_read(const char *path, const firmware_placement *placement, firmware *out);

/* Reads a signed image or a bundle into an empty buffer, decoding it if it is Intel HEX. */
bool firmware_read_signed(const char *path, buffer *out);
/* The same for bytes that the buffer already holds. `path` is only for messages. */
bool firmware_decode_signed(const char *path, buffer *out);

/* Writes a binary or, if the path ends in ".hex", Intel HEX that loads at `address`. */
bool firmware_write(const char *path, const buffer *bytes, uint32_t address);

#endif
