#include "host/image/prepare/slot.h"

#include <inttypes.h>

#include "host/base/warning.h"
#include "lib/format/trailer.h"

/* What stock MCUboot keeps free at the end of a slot, as imgtool reckons it: the marks, two more
 * fields, and three status writes for each of 128 sectors. */
static uint32_t mcuboot_trailer_size(uint32_t write_unit, uint32_t alignment) {
    return pqb_trailer_mark(PQB_MARK_COPY_DONE, write_unit).from_end + 2 * alignment +
           3 * 128 * write_unit;
}

static uint32_t mark_alignment(uint32_t write_unit) {
    return write_unit > 8 ? write_unit : 8;
}

slot_request slot_of_board(const board *target) {
    const pqb_layout *layout = &target->layout;
    return (slot_request){.board = target,
                          .extent = {board_image_address(target), layout->primary.size},
                          .write_unit = layout->write_unit,
                          .erased = layout->erased};
}

target_slot slot_plan(const slot_request *request) {
    const pqb_layout *layout = &request->board->layout;
    const firmware_slot extent = request->extent;
    const uint32_t write_unit = request->write_unit;
    const uint32_t alignment = mark_alignment(write_unit);
    const bool is_boards =
        extent.size == layout->primary.size && alignment == mark_alignment(layout->write_unit);
    const uint32_t trailer =
        is_boards ? layout->trailer_size : mcuboot_trailer_size(write_unit, alignment);
    return (target_slot){
        .board = request->board,
        .extent = extent,
        .capacity = extent.size > trailer ? extent.size - trailer : 0,
        .pad = request->confirm || request->pad,
        .padding = {.erased = (uint8_t)request->erased,
                    .alignment = alignment,
                    .image_ok = request->confirm},
    };
}

bool slot_check_fit(const char *name, size_t image_size, uint32_t capacity, error_class kind) {
    return image_size <= capacity ||
           FAIL(kind,
                "%s: too large for the slot: the signed image takes %zu bytes, and %" PRIu32
                " fit before the trailer",
                name, image_size, capacity);
}

void slot_warn(const target_slot *slot, uint32_t header_size, size_t image_size, buffer *warnings) {
    const board *target = slot->board;
    const pqb_layout *layout = &target->layout;
    if (header_size != target->header_size) {
        warning_add(warnings,
                    "the header has 0x%" PRIx32 " bytes, but applications for %s are linked to "
                    "follow one of 0x%" PRIx32,
                    header_size, target->name, target->header_size);
    }
    if (slot->extent.address != board_image_address(target)) {
        warning_add(warnings,
                    "the slot is at 0x%08" PRIx32 ", but %s runs its image at 0x%08" PRIx32,
                    slot->extent.address, target->name, board_image_address(target));
    }
    if (image_size > pqb_layout_capacity(layout)) {
        warning_add(warnings, "the image is too large for a slot of %s", target->name);
    }
    if (slot->pad &&
        (slot->extent.size != layout->primary.size || slot->padding.erased != layout->erased ||
         slot->padding.alignment != mark_alignment(layout->write_unit))) {
        warning_add(warnings, "the trailer marks are not where, or not as, %s looks for them",
                    target->name);
    }
}
