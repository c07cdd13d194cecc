/* The inputs of `pqboot sign`: Intel HEX, ELF and binaries. An input is an option byte, then a
 * file. With FRAME, the file is records in binary, which get their checksums and their text here.
 */
#include <string.h>

#include "host/image/input/firmware.h"
#include "host/image/input/intel_hex.h"
#include "host/image/prepare/fit.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/support/boards.h"

enum {
    FRAME = 1,
    EXCLUDE = 2,
    SLOT_AT_ZERO = 4,
    SIGNED = 8,

    SLOT_SIZE = 256 << 10,
    MAX_ROUND_TRIP = 1024,
};

void fuzz_start(void) {
}

static void frame_records(span *input, buffer *text) {
    while (input->size > 0) {
        const span record = take_bytes(input, 4U + input->data[0]);
        uint8_t sum = 0;
        for (size_t i = 0; i < record.size; i++) {
            sum -= record.data[i];
        }
        AUTO_TEXT digits = text_hex(record.data, record.size);
        buffer_printf(text, ":%s%02X\n", digits, sum);
    }
    buffer_printf(text, ":00000001FF\n");
}

static void check_round_trip(const firmware *first, const firmware_placement *placement) {
    AUTO_BUFFER text = {0};
    AUTO_FIRMWARE second = {0};
    intel_hex_encode(&first->bytes, (uint32_t)first->address, &text);
    assert_true(firmware_read(as_file(span_of(&text)), placement, &second));
    assert_int_equal(second.address, first->address);
    assert_int_equal(second.bytes.size, first->bytes.size);
    assert_memory_equal(second.bytes.data, first->bytes.data, first->bytes.size);
}

static void check_fit(const char *path, const firmware *found) {
    const board *target = board_named(NULL);
    const target_slot slot = {.board = target, .extent.address = board_image_address(target)};
    explained(fit_check(path, found, &slot, &(sign_request){.payload = span_of(&found->bytes)}),
              path);
}

void fuzz_one(span *input) {
    const uint8_t options = take_byte(input);
    const uint32_t excluded = options & EXCLUDE ? take_number(input, 4) : 0;
    firmware_placement placement = {.slot = {options & SLOT_AT_ZERO ? 0 : 0x20100000, SLOT_SIZE},
                                    .erased = 0xFF,
                                    .excluded = &excluded,
                                    .excluded_count = options & EXCLUDE ? 1 : 0};
    AUTO_BUFFER text = {0};
    if (options & FRAME) {
        frame_records(input, &text);
    }
    const span file = options & FRAME ? span_of(&text) : *input;
    const char *path = as_file(file);
    AUTO_FIRMWARE found = {0};
    if (options & SIGNED) {
        explained(firmware_read_signed(path, &found.bytes), path);
    } else if (!explained(firmware_read(path, &placement, &found), path)) {
        return;
    } else if (!found.has_address) {
        assert_int_equal(found.bytes.size, file.size);
        assert_memory_equal(found.bytes.data, file.data, file.size);
        check_fit(path, &found);
    } else {
        check_fit(path, &found);
        assert_in_range(found.address, placement.slot.address,
                        placement.slot.address + SLOT_SIZE - 1);
        placement.excluded_count = 0;
        if (found.bytes.size <= MAX_ROUND_TRIP) {
            check_round_trip(&found, &placement);
        }
    }
}
