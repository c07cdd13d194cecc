/* An image's components: named parts of its payload, after the application. A protected TLV lists
 * them, and docs/reference/formats.md has its bytes. */
#ifndef PQB_LIB_FORMAT_COMPONENTS_H
#define PQB_LIB_FORMAT_COMPONENTS_H

#include "lib/crypto/source.h"
#include "pqboot/reason.h"

/* The wake program. If an image has one, it is the list's first entry. */
#define PQB_COMPONENT_WAKE "wake"

enum {
    PQB_TLV_COMPONENTS = 0x04A3,
    PQB_MAX_COMPONENTS = 16,
    PQB_COMPONENT_NAME_SIZE = 24,
    PQB_COMPONENT_ENTRY_SIZE = PQB_COMPONENT_NAME_SIZE + 8,
    PQB_COMPONENT_ALIGNMENT = 16,
};

typedef struct {
    char name[PQB_COMPONENT_NAME_SIZE]; /* zeros fill the rest */
    uint32_t offset;                    /* from the first byte of the image's header */
    uint32_t size;
} pqb_component_entry;

/* 1 to 23 letters, digits, '.', '-' and '_'. */
bool pqb_component_name_is_valid(const char *name);

/* Whether a list of this many bytes has from one to PQB_MAX_COMPONENTS whole entries. */
static inline bool pqb_component_list_size_is_valid(uint32_t size) {
    return size != 0 && size % PQB_COMPONENT_ENTRY_SIZE == 0 &&
           size <= PQB_MAX_COMPONENTS * PQB_COMPONENT_ENTRY_SIZE;
}

void pqb_component_encode(uint8_t bytes[PQB_COMPONENT_ENTRY_SIZE],
                          const pqb_component_entry *entry);

/* False unless the entry has a valid name, and is a range between these two offsets that is aligned
 * and not empty. */
bool pqb_component_decode(const uint8_t bytes[PQB_COMPONENT_ENTRY_SIZE], uint32_t start,
                          uint32_t end, pqb_component_entry *entry);

/* Looks a name up in an image. It checks no signature, so the result is as authentic as `image`. */
pqb_err pqb_component_find(const pqb_source *image, const char *name, pqb_component_entry *entry);

#endif
