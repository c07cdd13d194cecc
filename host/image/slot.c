#include "host/image/slot.h"

#include <inttypes.h>

#include "host/base/output.h"
#include "host/image/layout/layout.h"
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

bool slot_from_options(const cli_args *args, target_slot *slot) {
    const board *target = layout_board(cli_value(args, "board"), cli_value(args, "layout"));
    if (target == NULL) {
        return false;
    }
    const pqb_layout *layout = &target->layout;
    firmware_slot place = {board_image_address(target), layout->primary.size};
    uint32_t write_unit = layout->write_unit;
    uint32_t erased = layout->erased;
    if (!cli_number(args, "slot-address", 0, UINT32_MAX, &place.address) ||
        !cli_number(args, "slot-size", 1, CONTAINER_MAX_FILE, &place.size) ||
        !cli_number(args, "align", 1, PQB_MAX_WRITE_UNIT, &write_unit) ||
        !cli_number(args, "erased-val", 0, 0xFF, &erased)) {
        return false;
    }
    if ((write_unit & (write_unit - 1)) != 0) {
        return FAIL(ERROR_INPUT, "--align: %" PRIu32 " is not a power of two", write_unit);
    }
    if (erased != 0 && erased != 0xFF) {
        return FAIL(ERROR_INPUT, "--erased-val: it must be 0 or 0xff");
    }
    const uint32_t alignment = mark_alignment(write_unit);
    const bool is_boards =
        place.size == layout->primary.size && alignment == mark_alignment(layout->write_unit);
    const uint32_t trailer =
        is_boards ? layout->trailer_size : mcuboot_trailer_size(write_unit, alignment);
    const bool confirm = cli_flag(args, "confirm");
    *slot = (target_slot){
        .board = target,
        .place = place,
        .capacity = place.size > trailer ? place.size - trailer : 0,
        .pad = confirm || cli_flag(args, "pad"),
        .padding = {.erased = (uint8_t)erased, .alignment = alignment, .image_ok = confirm},
    };
    return true;
}

bool slot_check_fit(const char *name, size_t image_size, uint32_t capacity, error_class status) {
    return image_size <= capacity ||
           FAIL(status,
                "%s: too large for the slot: the signed image takes %zu bytes, and %" PRIu32
                " fit before the trailer",
                name, image_size, capacity);
}

void slot_warn(const target_slot *slot, uint32_t header_size, size_t image_size) {
    const board *target = slot->board;
    const pqb_layout *layout = &target->layout;
    if (header_size != target->header_size) {
        output_warning("the header has 0x%" PRIx32 " bytes, but applications for %s are linked to "
                       "follow one of 0x%" PRIx32,
                       header_size, target->name, target->header_size);
    }
    if (slot->place.address != board_image_address(target)) {
        output_warning("the slot is at 0x%08" PRIx32 ", but %s runs its image at 0x%08" PRIx32,
                       slot->place.address, target->name, board_image_address(target));
    }
    if (image_size > pqb_layout_capacity(layout)) {
        output_warning("the image is too large for a slot of %s", target->name);
    }
    if (slot->pad &&
        (slot->place.size != layout->primary.size || slot->padding.erased != layout->erased ||
         slot->padding.alignment != mark_alignment(layout->write_unit))) {
        output_warning("the trailer marks are not where, or not as, %s looks for them",
                       target->name);
    }
}
