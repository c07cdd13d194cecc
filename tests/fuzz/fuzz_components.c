/* The list of an image's components, as the application and the host read it. An input gives the
 * components of a sound image, and then edits that. */
#include <string.h>

#include "host/image/components.h"
#include "tests/fuzz/support/fuzz.h"

enum {
    HEADER_SIZE = PQB_IMAGE_HEADER_SIZE
};

static const char *const names[] = {PQB_COMPONENT_WAKE, "a", "ab", "twenty-three-letters-10"};

void fuzz_start(void) {
}

/* Returns where the list starts. */
static size_t take_image_with_components(span *input, component_list *list, buffer *file) {
    static const uint8_t bytes[UINT8_MAX + 1] = "component";
    AUTO_BUFFER payload = {0};
    AUTO_BUFFER tlvs = {0};
    for (unsigned left = 1 + take_byte(input) % 6U; left > 0; left--) {
        const char *name = names[take_byte(input) % COUNT_OF(names)];
        assert_true(components_put(list, name, (span){bytes, 1U + take_byte(input)}));
    }
    buffer_extend(&payload, 0x13, 1U + take_byte(input));
    tlv_append(&tlvs, PQB_TLV_COUNTER, bytes, 4);
    components_append(list, HEADER_SIZE, &payload, &tlvs);
    const size_t area_size = PQB_TLV_HEADER_SIZE + tlvs.size;
    container_write_header(buffer_extend(file, 0, HEADER_SIZE), (pqb_version){0}, HEADER_SIZE,
                           payload.size, area_size);
    buffer_append(file, payload.data, payload.size);
    tlv_append_header(file, PQB_AREA_PROTECTED, area_size);
    buffer_append(file, tlvs.data, tlvs.size);
    tlv_append_header(file, PQB_AREA_UNPROTECTED, PQB_TLV_HEADER_SIZE);
    return HEADER_SIZE + payload.size + PQB_TLV_HEADER_SIZE;
}

/* The application finds only what lies in the payload, and all that the host lists. */
static void look_up(span file, const char *name, const component *listed) {
    const pqb_source source = pqb_source_memory(file.data, (uint32_t)file.size);
    pqb_component_entry entry;
    const bool found = pqb_component_find(&source, name, &entry) == PQB_OK;
    if (found) {
        const pqb_image_header header = pqb_image_header_decode(file.data);
        assert_string_equal(entry.name, name);
        assert_true(entry.offset >= header.header_size);
        assert_true((uint64_t)entry.offset + entry.size <=
                    header.header_size + header.payload_size);
    }
    if (listed != NULL) {
        assert_true(found);
        assert_ptr_equal(file.data + entry.offset, listed->bytes.data);
        assert_int_equal(entry.size, listed->bytes.size);
    }
}

void fuzz_one(span *input) {
    component_list given = {0};
    component_list listed = {0};
    AUTO_BUFFER made = {0};
    container parts;
    const size_t list_start = take_image_with_components(input, &given, &made);
    const bool edited = take_edits(input, &made, (size_t[]){0, list_start, made.size - 40}, 3);
    AUTO_EXACT file = exact_copy(span_of(&made));
    const bool is_sound = container_parse("input", file, ERROR_INPUT, &parts) == PQB_OK &&
                          components_of(&parts, &listed);
    assert_true(edited || (is_sound && listed.count == given.count));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        look_up(file, names[i], NULL);
    }
    for (size_t i = 0; is_sound && i < listed.count; i++) {
        look_up(file, listed.items[i].name, &listed.items[i]);
    }
}
