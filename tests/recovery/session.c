#include "tests/recovery/session.h"

#include <stdlib.h>
#include <string.h>

#include "lib/recovery/recovery.h"

buffer to_device;
buffer from_device;
uint32_t session_prompt_size;

span factory_image(void) {
    return product_image((image_spec){.version = 1, .counter = 1});
}

void provision(const sim_geometry *geometry) {
    to_device.size = from_device.size = 0;
    session_prompt_size = UINT32_MAX;
    sim_provision(geometry, product_bundle((bundle_spec){.epoch = 2}), factory_image());
    assert_int_equal(sim_boot(PQB_CAUSE_POWER_ON), PQB_OK);
}

pqb_err enter_recovery(void) {
    sim.inputs.recovery = true;
    const pqb_err result = sim_boot(PQB_CAUSE_POWER_ON);
    sim.inputs.recovery = false;
    return result;
}

void request(wire_header header, cbor_item_t *body) {
    wire_request(&to_device, header, body);
}

static bool read_byte(void *context, uint8_t *byte) {
    size_t *position = context;
    if (*position == to_device.size) {
        return false;
    }
    *byte = to_device.data[(*position)++];
    return true;
}

static void write_bytes(void *context, const void *data, uint32_t size) {
    (void)context;
    buffer_append(&from_device, data, size);
}

static pqb_err run_server(const void *serial) {
    pqb_recovery_serve(&sim.boot.updater, serial);
    return PQB_OK;
}

pqb_err serve(void) {
    size_t position = 0;
    assert_int_equal(from_device.size, 0);
    const pqb_err result =
        sim_run(run_server, &(pqb_serial){read_byte, write_bytes, &position, session_prompt_size});
    to_device.size = 0;
    return result;
}

wire_header expect_response(const char *format, ...) {
    AUTO_TEXT wanted = NULL;
    va_list arguments;
    va_start(arguments, format);
    assert_true(vasprintf(&wanted, format, arguments) > 0);
    va_end(arguments);
    for (char *quote = wanted; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    wire_header header = {0};
    json_t *response = wire_take_response(&from_device, &header);
    assert_non_null(response);
    AUTO_TEXT found = json_dumps(response, JSON_COMPACT);
    json_decref(response);
    assert_string_equal(found, wanted);
    return header;
}
