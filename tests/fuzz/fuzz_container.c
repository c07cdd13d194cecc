/* The host's readings of an image: inspect, verify, and sign's reading of one to sign afresh. An
 * input is an option byte, and then a file or the recipe of one. */
#include <string.h>

#include "host/cli/print/description.h"
#include "host/image/describe.h"
#include "host/image/padding.h"
#include "host/image/prepare/draft.h"
#include "host/image/verify.h"
#include "tests/fuzz/support/craft.h"
#include "tests/fuzz/support/notary.h"
#include "tests/sim/steps.h"

enum {
    RAW = 1,
    PADDED = 2,
    PAD_HEADER = 4,
    HEADER_GIVEN = 8,
    AS_BUNDLE = 16,
};

void fuzz_start(void) {
    const span made[] = {V1, BUNDLE_FILE(.epoch = 1)};
    (void)made;
    notary_rewind();
}

static void inspect(span file) {
    container parts;
    if (!explained(container_parse("input", file, ERROR_INPUT, &parts) == PQB_OK, "input")) {
        return;
    }
    assert_ptr_equal(parts.rest.data + parts.rest.size, file.data + file.size);
    json_t *description = describe_image("input", &parts);
    if (explained(description != NULL, "input")) {
        print_description(description);
    }
}

static void verify(span file, span signed_part) {
    pqb_image image;
    span bundle;
    if (explained(image_verify("input", file, product_keys(0), &image) == PQB_OK, "input")) {
        assert_int_equal(image.prefix_size, signed_part.size);
        assert_memory_equal(file.data, signed_part.data, signed_part.size);
    }
    if (explained(bundle_unwrap("input", file, &bundle) == PQB_OK, "input")) {
        assert_true(bundle.data > file.data && bundle.data + bundle.size < file.data + file.size);
    }
}

/* Whatever `sign` agrees to sign, `verify` accepts. */
static void sign_afresh(const firmware *input, uint8_t options) {
    const draft_options how = {.header_size = 64,
                               .header_size_given = (options & HEADER_GIVEN) != 0,
                               .pad_header = (options & PAD_HEADER) != 0,
                               .erased = 0xFF};
    AUTO_DRAFT plan = {0};
    AUTO_BUFFER out = {0};
    pqb_image image;
    if (explained(draft_prepare("input", input, &how, &plan) &&
                      image_sign("input", product_keys(0), &plan.request, &out),
                  "input")) {
        assert_int_equal(image_verify("output", span_of(&out), product_keys(0), &image), PQB_OK);
    }
}

void fuzz_one(span *input) {
    AUTO_FIRMWARE file = {.format = "binary"};
    AUTO_BUFFER signed_part = {0};
    const uint8_t options = take_byte(input);
    notary_rewind();
    if (options & RAW) {
        buffer_append(&file.bytes, input->data, input->size);
    } else if (options & AS_BUNDLE) {
        const span wrapped = BUNDLE_FILE(.epoch = 1);
        buffer_append(&file.bytes, wrapped.data, wrapped.size);
        take_edits(input, &file.bytes, (size_t[]){0, 32, wrapped.size - 40}, 3);
    } else {
        take_image(input, &file.bytes, &signed_part);
    }
    if (options & PADDED) {
        padding_append(&file.bytes, &(padding){0xFF, 8, true, false}, 128);
        take_edits(input, &file.bytes, (size_t[]){file.bytes.size - 32, file.bytes.size - 64}, 2);
    }
    AUTO_EXACT exact = exact_copy(span_of(&file.bytes));
    inspect(exact);
    verify(exact, span_of(&signed_part));
    sign_afresh(&file, options);
}
