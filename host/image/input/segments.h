/* The pieces of an ELF or Intel HEX file, each with its load address. */
#ifndef PQB_HOST_IMAGE_INPUT_SEGMENTS_H
#define PQB_HOST_IMAGE_INPUT_SEGMENTS_H

#include <stdbool.h>

#include "host/base/buffer.h"

typedef struct {
    uint64_t address;
    size_t size;
    size_t offset;  /* in the list's `bytes` */
    char label[48]; /* such as "section .text"; "" for plain data */
} segment;

/* Memory that a program has while it runs, apart from where it is loaded. */
typedef struct {
    uint64_t address;
    uint64_t size;
    bool is_filled; /* from the image, and not only reserved */
} memory_use;

enum {
    MAX_PROGRAM_HEADERS = 256
};

/* What a file says of its program. Each part is 0 if it does not say. */
typedef struct {
    unsigned width; /* of the registers, in bits */
    uint64_t entry; /* as a load address */
    memory_use uses[MAX_PROGRAM_HEADERS];
    size_t use_count;
} program_facts;

/* Start with {.path = ...}. */
typedef struct {
    const char *path;
    buffer items;
    buffer bytes;
    program_facts program;
} segment_list;

/* The flash that a firmware is meant for. */
typedef struct {
    uint32_t address;
    uint32_t size;
} firmware_slot;

void segments_free(segment_list *list);
#define AUTO_SEGMENTS __attribute__((cleanup(segments_free))) segment_list

/* Plain data that continues the last segment joins it. */
bool segments_add(segment_list *list, const char *label, uint64_t address, const void *data,
                  size_t size);

/* Removes the segment that starts at this address. */
bool segments_exclude(segment_list *list, uint32_t address);

/* Orders the segments by address. Refuses an overlap, and an empty list. */
bool segments_sort(segment_list *list);

/* Takes a sorted list's addresses as offsets into the slot, if its first word is `mark`. */
void segments_move_if_marked(segment_list *list, uint32_t mark, firmware_slot slot);

/* Refuses a segment that is outside the slot, or far from the rest. The list must be sorted. */
bool segments_check(const segment_list *list, firmware_slot slot);

/* Lays a sorted list out as one binary, and gives the address of its first byte. */
bool segments_flatten(const segment_list *list, uint8_t fill, buffer *out, uint64_t *address);

#endif
