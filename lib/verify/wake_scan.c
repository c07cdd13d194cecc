#include "lib/verify/wake_scan.h"

#include "lib/format/components.h"

/* It stands between the reader and the scan's hashes. The list of components comes after the
 * program, so the program's place is taken from a peek, and then confirmed. */
typedef struct {
    const pqb_image_reader *reader;
    void (*absorb)(void *context, const uint8_t *bytes, uint32_t size);
    void *context;
    pqb_component_entry peeked;
    pqb_poly1305_state poly1305;
    uint32_t list_offset; /* 0 until the reader comes to the list */
    uint8_t first_entry[PQB_COMPONENT_ENTRY_SIZE];
} tap;

/* What two ranges have in common. */
static pqb_region overlap(pqb_region a, pqb_region b) {
    const uint32_t start = a.offset > b.offset ? a.offset : b.offset;
    const uint32_t end = pqb_min(a.offset + a.size, b.offset + b.size);
    return start < end ? (pqb_region){start, end - start} : (pqb_region){a.offset, 0};
}

static void absorb_tapped(void *context, const uint8_t *bytes, uint32_t size) {
    tap *self = context;
    const pqb_region read = {self->reader->offset, size};
    self->absorb(self->context, bytes, size);

    pqb_region part = overlap(read, (pqb_region){self->peeked.offset, self->peeked.size});
    pqb_poly1305_update(&self->poly1305, bytes + (part.offset - read.offset), part.size);
    if (self->list_offset == 0) {
        if (pqb_load_le16(self->reader->next_tlv) == PQB_TLV_COMPONENTS) {
            self->list_offset = read.offset + PQB_TLV_HEADER_SIZE;
        }
        return;
    }
    part = overlap(read, (pqb_region){self->list_offset, sizeof self->first_entry});
    if (part.size != 0) {
        pqb_copy(self->first_entry + (part.offset - self->list_offset),
                 bytes + (part.offset - read.offset), part.size);
    }
}

static bool is_confirmed(const tap *self, const pqb_image *image) {
    pqb_component_entry listed;
    return pqb_component_decode(self->first_entry, image->header_size,
                                image->header_size + image->payload_size, &listed) &&
           pqb_equal(&listed, &self->peeked, sizeof listed) == PQB_VALID;
}

pqb_err pqb_wake_scan_prefix(pqb_image_reader *reader, pqb_scan *scan) {
    pqb_wake_program *found = scan->wake;
    tap self = {.reader = reader, .absorb = reader->absorb, .context = reader->context};
    found->size = 0;
    if (pqb_component_find(&scan->slot, PQB_COMPONENT_WAKE, &self.peeked) != PQB_OK ||
        self.peeked.size > PQB_WAKE_MAX_SIZE) {
        return pqb_image_read_prefix(reader, &scan->image);
    }
    pqb_ticket_begin_tag(&self.poly1305, scan->keys.device);
    reader->absorb = absorb_tapped;
    reader->context = &self;
    const pqb_err result = pqb_image_read_prefix(reader, &scan->image);
    reader->absorb = self.absorb;
    reader->context = self.context;
    pqb_poly1305_final(&self.poly1305, found->tag);
    if (result == PQB_OK && is_confirmed(&self, &scan->image)) {
        found->offset = self.peeked.offset;
        found->size = self.peeked.size;
    }
    return result;
}
