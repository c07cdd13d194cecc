/* Serial recovery: the framing, the CBOR reader and the commands. An input is a list of requests,
 * each of which enters at one layer and is framed correctly from there outwards. */
#include "lib/format/cbor_reader.h"
#include "tests/fuzz/support/device.h"
#include "tests/recovery/session.h"

enum {
    AS_LINE,
    AS_PACKET,
    AS_MESSAGE,
    AS_BODY,
    AS_LONG_ECHO,
    AS_PART,
    AS_FILE,
    LAYERS,

    MAX_REQUESTS = 12,
    ENOUGH_BYTES = 16 << 10, /* for a second file, and the time goes into decoding them */
    PART_SIZE = 1900,
};

static void hold_recovery_input(void) {
    assert_int_equal(enter_recovery(), PQB_OK);
}

void fuzz_start(void) {
    devices_make(false, hold_recovery_input);
}

/* On the device a body lies inside a larger buffer, where ASan would miss a read past its end. */
static void read_alone(span body) {
    AUTO_EXACT copy = exact_copy(body);
    pqb_cbor_field fields[] = {{.key = "d", .type = PQB_CBOR_TEXT},
                               {.key = "data", .type = PQB_CBOR_BYTES}};
    (void)pqb_cbor_read_map(copy.data, (uint32_t)copy.size, fields, COUNT_OF(fields));
    for (const pqb_cbor_field *field = fields; field < fields + COUNT_OF(fields); field++) {
        assert_true(!field->found || (field->bytes > copy.data &&
                                      field->bytes + field->value <= copy.data + copy.size));
    }
}

static void queue_body(span *input) {
    const wire_header commands[] = {WIRE_ECHO,   WIRE_RESET, WIRE_PARAMETERS, WIRE_LIST,
                                    WIRE_UPLOAD, WIRE_ERASE, WIRE_SET_STATE};
    const wire_header header = commands[take_byte(input) % COUNT_OF(commands)];
    const span body = take_bytes(input, take_byte(input));
    read_alone(body);
    wire_raw_request(&to_device, header, body);
}

static void queue_file(span *input) {
    AUTO_BUFFER file = {0};
    buffer_append(&file, V2.data, V2.size);
    take_edits(input, &file, (size_t[]){0}, 1);
    for (size_t offset = 0; offset < file.size; offset += PART_SIZE) {
        request(WIRE_UPLOAD, wire_part(span_of(&file), offset, PART_SIZE));
    }
}

static void queue(span *input) {
    AUTO_BUFFER bytes = {0};
    const unsigned layer = take_byte(input) % LAYERS;
    if (layer == AS_BODY) {
        queue_body(input);
    } else if (layer == AS_FILE) {
        queue_file(input);
    } else if (layer == AS_PART) {
        const size_t offset = take_number(input, 2) % V2.size;
        request(WIRE_UPLOAD, wire_part(V2, offset, take_number(input, 2) % 2100));
    } else if (layer == AS_LONG_ECHO) {
        const size_t size = 2000 + take_byte(input);
        const char *text = (const char *)buffer_extend(&bytes, 'e', size);
        request(WIRE_ECHO, wire_with(NULL, "d", cbor_build_stringn(text, size)));
    } else if (layer == AS_MESSAGE) {
        wire_packet(&bytes, take_bytes(input, take_byte(input)));
        wire_lines(&to_device, span_of(&bytes), 1U + take_byte(input));
    } else if (layer == AS_PACKET) {
        wire_lines(&to_device, take_bytes(input, take_byte(input)), 93);
    } else {
        const span line = take_bytes(input, take_byte(input));
        buffer_append(&to_device, line.data, line.size);
    }
}

void fuzz_one(span *input) {
    session_prompt_size = input->size % 2 == 0 ? UINT32_MAX : 0;
    take_device(input);
    for (unsigned i = 0; i < MAX_REQUESTS && input->size > 0 && to_device.size < ENOUGH_BYTES;
         i++) {
        queue(input);
    }
    assert_int_equal(serve(), PQB_OK);
    from_device.size = 0;
    expect_firmware_untouched();
    if (!untouched(SIM_LAYOUT->secondary)) {
        assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_OK);
        /* The notary does not look at the end of the Ed25519 signature. */
        assert_true(sim_holds(V1) || sim_holds((span){V2.data, V2.size - 63}));
    }
}
