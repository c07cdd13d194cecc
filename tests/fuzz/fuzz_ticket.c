/* The wake path's ticket and program, after edits to retention RAM and the flash; and the limit
 * that a policy's name holds. */
#include <string.h>

#include "lib/format/components.h"
#include "tests/fuzz/support/device.h"

enum {
    WAKE_SIZE = 100
};

#define LOGGER IMAGE(.version = 2, .counter = 2, .wake_size = WAKE_SIZE)

static void take_logger(void) {
    update(LOGGER);
}

void fuzz_start(void) {
    devices_make(false, take_logger);
}

static void read_limit(span *input) {
    pqb_policy policy = {.name = "meter #64"};
    take_patches(input, policy.name, sizeof policy.name - 1);
    assert_in_range(pqb_policy_name_length(&policy), 0, sizeof policy.name - 1);
    assert_in_range(pqb_policy_ticket_wakes(&policy), 0, PQB_POLICY_MAX_TICKET_WAKES);
}

void fuzz_one(span *input) {
    static uint8_t bytes[256];
    const pqb_wake_ram ram = {
        .bytes = bytes, .address = PRODUCT_WAKE_ADDRESS, .capacity = sizeof bytes, .xlen = 32};
    const pqb_source image = pqb_source_memory(LOGGER.data, (uint32_t)LOGGER.size);
    pqb_component_entry program;
    pqb_device device = {0};
    pqb_ticket_pass pass;
    uint8_t issued[sizeof(pqb_ticket) + PQB_DERIVED_SIZE];
    take_device(input);
    assert_int_equal(pqb_component_find(&image, PQB_COMPONENT_WAKE, &program), PQB_OK);
    /* An edited ticket may watch the flash between two regions. */
    sim.port.flash.mapped = sim.device.flash.bytes;
    pqb_device_init(&device, &sim.port, NULL);
    uint8_t *ticket = pqb_retention_at(&device, PQB_RETAINED_TICKET);
    uint8_t *stored = sim.device.flash.bytes + SIM_LAYOUT->primary.offset + program.offset;

    memcpy(issued, ticket, sizeof issued);
    take_patches(input, ticket, sizeof issued);
    take_patches(input, stored, WAKE_SIZE);
    const bool is_genuine = memcmp(ticket, issued, sizeof issued) == 0 &&
                            memcmp(stored, LOGGER.data + program.offset, WAKE_SIZE) == 0;
    memset(bytes, 0, sizeof bytes);
    sim.inputs.cause = PQB_CAUSE_WAKE;
    sim.device.shared.app_state.wake = PQB_WAKE_REQUEST;
    assert_int_equal(pqb_ticket_use(&device, &sim.inputs, &ram, &pass) == PQB_VALID, is_genuine);
    assert_true(is_genuine || pqb_all(bytes, 0, sizeof bytes));
    memcpy(stored, LOGGER.data + program.offset, WAKE_SIZE);
    sim.port.flash.mapped = NULL;
    read_limit(input);
}
