/* Placing a layout's regions, and checking them. Sums are 64 bits wide until all is known to fit.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "host/base/buffer.h"
#include "host/base/error.h"
#include "host/image/board/rows.h"
#include "host/image/layout/request.h"
#include "lib/format/layout.h"

/* REFUSE(self, line, format, ...) */
#define REFUSE(self, line, ...) refuse(self, line, text_format(__VA_ARGS__))

/* What the PMP must let an application do to a piece of flash. */
typedef enum {
    NEVER_WRITTEN,
    WRITTEN_OFF_TRIAL,
    ALWAYS_WRITTEN,
} protection;

typedef struct {
    char name[48];
    uint64_t start;
    uint64_t end;
    protection protection;
    unsigned line; /* the one that did most to put it there */
} piece;

typedef struct {
    const layout_request *request;
    const board *board;
    piece pieces[LAYOUT_MAX_ROWS];
    size_t count;
    uint64_t data_start; /* the erase blocks from the first partition to the last */
    uint64_t data_end;
    unsigned data_line;
    pqb_layout layout;
} planner;

static bool refuse(const planner *self, unsigned line, char *cause) {
    AUTO_TEXT text = cause;
    return line != 0 ? FAIL(ERROR_INPUT, "%s:%u: %s", self->request->path, line, text)
                     : FAIL(ERROR_INPUT, "%s: %s", self->request->path, text);
}

static unsigned first_line(unsigned a, unsigned b) {
    return a != 0 ? a : b;
}

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t block_start(const planner *self, uint64_t offset) {
    return offset - offset % self->board->erase_block;
}

static uint64_t block_end(const planner *self, uint64_t offset) {
    return block_start(self, offset + self->board->erase_block - 1);
}

static bool check_pair(const planner *self, const piece *new, const piece *old) {
    const unsigned line = first_line(new->line, old->line);
    const uint64_t base = self->board->flash_address;
    if (new->start < old->end && old->start < new->end) {
        return REFUSE(self, line, "%s overlaps %s, which lies from 0x%" PRIx64 " to 0x%" PRIx64,
                      new->name, old->name, base + old->start, base + old->end);
    }
    return new->protection == old->protection || block_start(self, new->start) >= old->end ||
           block_start(self, old->start) >= new->end ||
           REFUSE(self, line,
                  "the PMP cannot protect this: %s shares an erase block with %s; keep them on "
                  "either side of a multiple of %" PRIu32 " KiB",
                  new->name, old->name, self->board->erase_block / 1024);
}

static bool add(planner *self, const char *name, uint64_t start, uint64_t size, protection access,
                unsigned line) {
    piece *new = &self->pieces[self->count++];
    *new = (piece){.start = start, .end = start + size, .protection = access, .line = line};
    snprintf(new->name, sizeof new->name, "%s", name);
    if (new->end > self->board->flash_usable) {
        return REFUSE(self, line,
                      "%s does not fit: it ends %" PRIu64 " KiB past the %" PRIu32 " KiB of flash",
                      name, (new->end - self->board->flash_usable) / 1024,
                      self->board->flash_usable / 1024);
    }
    for (const piece *old = self->pieces; old < new; old++) {
        if (!check_pair(self, new, old)) {
            return false;
        }
    }
    return true;
}

static bool check_aligned(const planner *self, const layout_number *number) {
    const uint32_t sector = self->layout.sector_size;
    return number->value % sector == 0 ||
           REFUSE(self, number->line,
                  "0x%" PRIx32 " is not a multiple of the sector size, 0x%" PRIx32, number->value,
                  sector);
}

/* Leaves `size` alone if the number is not given. */
static bool take_size(const planner *self, const layout_number *number, uint32_t least,
                      uint32_t *size) {
    *size = number->given ? number->value : *size;
    return check_aligned(self, number) &&
           (*size >= least ||
            REFUSE(self, number->line, "the size must be at least %" PRIu32 " KiB", least / 1024));
}

/* The primary slot starts where the board has it, so an application links alike for any layout. */
static bool place_primary(planner *self) {
    pqb_layout *layout = &self->layout;
    const layout_number *size = &self->request->slot_size;
    if (!take_size(self, size, layout->trailer_size + layout->sector_size, &layout->primary.size)) {
        return false;
    }
    const uint64_t start = layout->primary.offset;
    const uint32_t capacity = pqb_layout_capacity(layout);
    return add(self, "the bootloader's flash", 0, start, NEVER_WRITTEN, 0) &&
           add(self, "the running image", start, capacity, NEVER_WRITTEN, size->line) &&
           add(self, "the primary slot's trailer", start + capacity, layout->trailer_size,
               ALWAYS_WRITTEN, size->line);
}

static bool place_partition(planner *self, const layout_partition *wanted, pqb_partition *placed) {
    const uint64_t start =
        wanted->offset.given ? wanted->offset.value : self->pieces[self->count - 1].end;
    const unsigned line = first_line(wanted->offset.line, wanted->size.line);
    AUTO_TEXT name = text_format("partition '%s'", wanted->name);
    uint32_t size = 0;
    if (!wanted->size.given) {
        return REFUSE(self, wanted->size.line, "the partition has no size");
    }
    if (!take_size(self, &wanted->size, self->layout.sector_size, &size) ||
        !check_aligned(self, &wanted->offset) ||
        !add(self, name, start, size, ALWAYS_WRITTEN, line)) {
        return false;
    }
    memcpy(placed->name, wanted->name, sizeof placed->name);
    placed->region = (pqb_region){(uint32_t)start, size};
    if (self->data_end == 0 || start < self->data_start) {
        self->data_start = block_start(self, start);
        self->data_line = line;
    }
    self->data_end = larger(self->data_end, block_end(self, start + size));
    return true;
}

static bool meets_data(const planner *self, uint64_t start, uint64_t end) {
    return start < self->data_end && self->data_start < end;
}

/* Before the partitions if there is room, and else after them. */
static uint64_t secondary_start(const planner *self) {
    const pqb_layout *layout = &self->layout;
    const uint64_t from = block_end(self, (uint64_t)layout->primary.offset + layout->primary.size);
    const uint64_t start = block_end(self, from + layout->spare_size);
    return meets_data(self, from, start + layout->primary.size)
               ? block_end(self, self->data_end + layout->spare_size)
               : start;
}

/* A journal that the board keeps outside what a layout may use stays there. */
static bool place_journal(planner *self) {
    pqb_layout *layout = &self->layout;
    if (layout->journal.offset < layout->primary.offset ||
        layout->journal.offset >= self->board->flash_usable) {
        return true;
    }
    const piece *secondary = &self->pieces[self->count - 1];
    const uint64_t start = larger(block_end(self, secondary->end), self->data_end);
    layout->journal.offset = (uint32_t)start;
    return add(self, "the journal, which comes last,", start, layout->journal.size, NEVER_WRITTEN,
               start == self->data_end ? self->data_line : secondary->line);
}

/* The board's spare is halved where that keeps it in the erase block that the slot starts in. */
static void fit_spare(planner *self, uint64_t secondary) {
    const uint32_t half = self->layout.spare_size / 2;
    const uint64_t below = secondary % self->board->erase_block;
    if (below >= half && below < self->layout.spare_size && half % self->layout.sector_size == 0) {
        self->layout.spare_size = half;
    }
}

static bool place_secondary(planner *self) {
    const layout_request *request = self->request;
    const layout_number *place = &request->secondary;
    pqb_layout *layout = &self->layout;
    if (!take_size(self, &request->spare_size, layout->sector_size, &layout->spare_size) ||
        !check_aligned(self, place)) {
        return false;
    }
    const uint64_t start = place->given ? place->value : secondary_start(self);
    if (!request->spare_size.given) {
        fit_spare(self, start);
    }
    const uint64_t end = start + layout->primary.size;
    const uint64_t spare = larger(start, layout->spare_size) - layout->spare_size;
    const unsigned line = first_line(first_line(place->line, request->slot_size.line),
                                     first_line(self->data_line, request->spare_size.line));
    layout->secondary = (pqb_region){(uint32_t)start, layout->primary.size};
    return add(self, "the secondary slot with its spare", spare, end - spare, WRITTEN_OFF_TRIAL,
               line) &&
           (!meets_data(self, spare, end) ||
            REFUSE(self, first_line(place->line, self->data_line),
                   "the secondary slot lies between partitions, which are protected as one range"));
}

/* The bootloader's own checks have the last word. */
static bool check_on_device(const planner *self) {
    board planned = *self->board;
    planned.layout = self->layout;
    layout_row row;
    AUTO_TEXT misplaced = layout_find_misplaced(&planned, &row);
    if (misplaced != NULL) {
        return REFUSE(self, 0, "%s", misplaced);
    }
    if (!pqb_layout_valid(&planned.layout)) {
        return REFUSE(self, self->request->slot_size.line, "the bootloader cannot use this layout");
    }
    if (!board_hides_secret(&planned)) {
        return REFUSE(self, 0, "the PMP would no longer hide the secret");
    }
    for (pqb_handoff handoff = 0; handoff < PQB_HANDOFF_COUNT; handoff++) {
        if (board_pmp_entries(&planned, handoff) == 0 &&
            board_pmp_entries(self->board, handoff) != 0) {
            return REFUSE(self, self->data_line,
                          "the PMP cannot protect this: the %s hand-off would need more entries "
                          "than %s has; put the partitions right after a slot",
                          handoff_name(handoff), planned.name);
        }
    }
    return true;
}

bool layout_plan(const layout_request *request, pqb_layout *out) {
    planner self = {.request = request, .board = request->board, .layout = request->board->layout};
    bool placed = place_primary(&self);
    for (size_t i = 0; placed && i < request->partition_count; i++) {
        placed = place_partition(&self, &request->partitions[i], &self.layout.partitions[i]);
    }
    self.layout.data =
        (pqb_region){(uint32_t)self.data_start, (uint32_t)(self.data_end - self.data_start)};
    if (!placed || !place_secondary(&self) || !place_journal(&self) || !check_on_device(&self)) {
        return false;
    }
    *out = self.layout;
    return true;
}
