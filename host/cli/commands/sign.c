#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "host/base/names.h"
#include "host/base/number.h"
#include "host/cli/commands.h"
#include "host/cli/guard.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/cli/passphrase.h"
#include "host/image/claims.h"
#include "host/image/describe.h"
#include "host/image/keys/key_folder.h"
#include "host/image/layout/layout.h"
#include "host/image/prepare/component_files.h"
#include "host/image/prepare/draft.h"
#include "host/image/prepare/fit.h"
#include "host/image/prepare/slot.h"
#include "host/image/prepare/wake_program.h"
#include "host/image/product_class.h"
#include "host/provision/esp.h"
#include "lib/format/esp_image.h"

static bool read_slot(const cli_args *args, board *target, target_slot *slot) {
    if (!layout_board(cli_value(args, "board"), cli_value(args, "layout"), target)) {
        return false;
    }
    slot_request request = slot_of_board(target);
    request.pad = cli_flag(args, "pad");
    request.confirm = cli_flag(args, "confirm");
    if (!cli_number(args, "slot-address", 0, UINT32_MAX, &request.extent.address) ||
        !cli_number(args, "slot-size", 1, CONTAINER_MAX_FILE, &request.extent.size) ||
        !cli_number(args, "align", 1, PQB_MAX_WRITE_UNIT, &request.write_unit) ||
        !cli_number(args, "erased-val", 0, 0xFF, &request.erased)) {
        return false;
    }
    if ((request.write_unit & (request.write_unit - 1)) != 0) {
        return FAIL(ERROR_INPUT, "--align: %" PRIu32 " is not a power of two", request.write_unit);
    }
    if (request.erased != 0 && request.erased != 0xFF) {
        return FAIL(ERROR_INPUT, "--erased-val: it must be 0 or 0xff");
    }
    *slot = slot_plan(&request);
    return true;
}

static bool read_input(const cli_args *args, const target_slot *slot, firmware *input) {
    uint32_t excluded[CLI_MAX_GIVEN];
    firmware_placement placement = {slot->extent, slot->padding.erased, excluded, 0,
                                    slot->board->kind == BOARD_ESPRESSIF ? ESP_MCUBOOT_MAGIC : 0};
    const cli_given *given = NULL;
    while ((given = cli_repeated(args, "exclude", placement.excluded_count)) != NULL) {
        if (!number_parse_u32(given->values[0], &excluded[placement.excluded_count++])) {
            return FAIL(ERROR_INPUT, "--exclude: '%s' is not an address", given->values[0]);
        }
    }
    return firmware_read(args->operands[0], &placement, input);
}

static bool read_tlvs(const cli_args *args, buffer *tlvs) {
    const char *vendor = cli_value(args, "vendor");
    if (vendor != NULL) {
        uint8_t uuid[PQB_CLASS_SIZE];
        if (!class_parse(vendor, NULL, uuid)) {
            return false;
        }
        tlv_append(tlvs, TLV_VENDOR, uuid, sizeof uuid);
    }
    const cli_given *given = NULL;
    for (size_t i = 0; (given = cli_repeated(args, "custom-tlv", i)) != NULL; i++) {
        if (!custom_tlv_parse(given->values[0], given->values[1], tlvs)) {
            return error_prefix("--custom-tlv");
        }
    }
    return true;
}

static bool start_draft(const cli_args *args, const target_slot *slot, const firmware *input,
                        draft *image) {
    draft_options options = {
        .header_size = slot->board->header_size,
        .header_size_given = cli_flag(args, "header-size"),
        .pad_header = cli_flag(args, "pad-header"),
        .erased = slot->padding.erased,
        .slot_address = slot->extent.address,
    };
    if (!cli_number(args, "header-size", PQB_IMAGE_HEADER_SIZE, UINT16_MAX, &options.header_size) ||
        !read_tlvs(args, &image->tlvs)) {
        return false;
    }
    const bool prepared = draft_prepare(args->operands[0], input, &options, image);
    output_warnings(&image->warnings);
    if (!prepared) {
        return false;
    }
    image->suits_any_header = fit_is_loaded_by_segments(slot->board, image->request.payload);
    return fit_check(args->operands[0], input, slot, &image->request);
}

static bool read_components(const cli_args *args, const target_slot *slot, draft *image) {
    const char *wake = cli_value(args, "wake");
    if (wake != NULL && !component_file_add(image, PQB_COMPONENT_WAKE, wake, slot)) {
        return false;
    }
    const cli_given *given = NULL;
    for (size_t i = 0; (given = cli_repeated(args, "component", i)) != NULL; i++) {
        const char *text = given->values[0];
        const char *mark = strchr(text, '=');
        if (mark == NULL || mark[1] == '\0') {
            return FAIL(ERROR_INPUT, "--component: '%s' is not NAME=FILE", text);
        }
        AUTO_TEXT name = text_format("%.*s", (int)(mark - text), text);
        if (!component_file_add(image, name, mark + 1, slot)) {
            return false;
        }
    }
    draft_attach_components(image);
    /* One that a signed input brought may be for another board. */
    const component *program = components_find(&image->components, PQB_COMPONENT_WAKE);
    return program == NULL || wake_program_check(args->operands[0], program->bytes, slot->board);
}

/* Options override what a signed input brought. */
static bool read_claims(const cli_args *args, draft *image) {
    sign_request *request = &image->request;
    const char *version = cli_value(args, "version");
    const char *counter = cli_value(args, "counter");
    const char *class = cli_value(args, "class");
    if (version == NULL && !image->was_signed) {
        return FAIL(ERROR_INPUT, "%s: it has no version of its own, so sign needs --version",
                    args->operands[0]);
    }
    if (version != NULL && !version_parse(version, &request->version)) {
        return error_prefix("--version");
    }
    if (class != NULL && !class_parse(class, cli_value(args, "vendor"), request->product_class)) {
        return false;
    }
    if (!cli_number(args, "header-address", 0, UINT32_MAX, &request->load_address)) {
        return false;
    }
    if (counter != NULL ? strcasecmp(counter, "auto") == 0 : !image->has_counter) {
        request->counter = counter_of_version(request->version);
        return true;
    }
    return cli_number(args, "counter", 0, UINT32_MAX, &request->counter);
}

/* Reads --bundle into `file`. That bundle, or one kept from the input, must be the root key's. */
static bool read_bundle(const cli_args *args, buffer *file, sign_request *request) {
    const char *path = cli_value(args, "bundle");
    if (path != NULL && (!firmware_read_signed(path, file) ||
                         bundle_unwrap(path, span_of(file), &request->bundle) != PQB_OK)) {
        return false;
    }
    AUTO_KEY_SET roots = {0};
    pqb_bundle bundle;
    return request->bundle.size == 0 ||
           (key_folder_load(cli_value(args, "keys"), KEYS_ROOTS, &roots) &&
            bundle_verify(path != NULL ? path : args->operands[0], request->bundle, &roots,
                          &bundle) == PQB_OK);
}

static bool sign_and_write(const cli_args *args, const target_slot *slot, const draft *image,
                           buffer *out) {
    const char *name = args->operands[0];
    AUTO_KEY_SET keys = {0};
    if (!key_folder_load_signing(cli_value(args, "keys"), KEYS_IMAGE,
                                 passphrase_from(cli_value(args, "passphrase-file")),
                                 cli_value(args, "signer"), &keys)) {
        return false;
    }
    const size_t size = image_signed_size(&keys, &image->request);
    if (!slot_check_fit(name, size, slot->capacity, ERROR_INPUT) ||
        !image_sign(name, &keys, &image->request, out)) {
        return false;
    }
    if (slot->pad) {
        padding_append(out, &slot->padding, slot->extent.size - size);
    }
    if (!firmware_write(args->operands[1], out, slot->extent.address)) {
        return false;
    }
    AUTO_BUFFER warnings = {0};
    slot_warn(slot, image->suits_any_header ? slot->board->header_size : image->request.header_size,
              size, &warnings);
    output_warnings(&warnings);
    if (image->was_padded && !slot->pad) {
        output_warning("the input's padding and trailer marks are left out; --pad writes them");
    }
    return true;
}

static void report(const char *path, const firmware *input, const draft *image, size_t size) {
    const sign_request *request = &image->request;
    const version_text version = version_name(request->version);
    output_text("Wrote %s: version %s, counter %" PRIu32 ", class %s, %zu bytes%s.\n", path,
                version.text, request->counter, class_name(request->product_class).text, size,
                request->bundle.size > 0 ? " with a bundle" : "");
    output_json(json_pack("{so ss ss sI so sI sI sI sb}", "file", json_text(path), "input",
                          image->was_signed ? "image" : input->format, "version", version.text,
                          "counter", (json_int_t)request->counter, "class",
                          describe_class(request->product_class), "size", (json_int_t)size,
                          "header_size", (json_int_t)request->header_size, "payload_size",
                          (json_int_t)request->payload.size, "bundle", request->bundle.size > 0));
}

static bool run(const cli_args *args) {
    board target;
    target_slot slot;
    AUTO_FIRMWARE input = {0};
    AUTO_DRAFT image = {0};
    AUTO_BUFFER bundle_file = {0};
    AUTO_BUFFER placed = {0};
    AUTO_BUFFER out = {0};
    if (!read_slot(args, &target, &slot) || !guard_output(args, args->operands[1]) ||
        !read_input(args, &slot, &input) || !start_draft(args, &slot, &input, &image) ||
        (slot.board->kind == BOARD_ESPRESSIF &&
         !esp_place_payload(slot.board, args->operands[0], &image.request, &placed)) ||
        !read_components(args, &slot, &image) || !read_claims(args, &image) ||
        !read_bundle(args, &bundle_file, &image.request) ||
        !sign_and_write(args, &slot, &image, &out)) {
        return false;
    }
    report(args->operands[1], &input, &image, out.size);
    return true;
}

static const cli_option options[] = {
    {.name = "keys",
     .alias = "key",
     .values = "KEYS",
     .help = "the folder of keys",
     .use = CLI_REQUIRED},
    {.name = "version",
     .letter = 'v',
     .values = "V",
     .help = "as in 1.2.3+4; needed unless IN is a signed image"},
    {.name = "counter",
     .letter = 's',
     .alias = "security-counter",
     .values = "N|auto",
     .help = "the security counter (default auto: from the version)"},
    CLASS_OPTION,
    VENDOR_OPTION,
    {.name = "bundle", .values = "FILE", .help = "embed this bundle, which must admit the image"},
    {.name = "component",
     .values = "NAME=FILE",
     .help = "carry this file, for the application to read",
     .use = CLI_REPEATED},
    {.name = "wake", .values = "FILE", .help = "carry this wake program"},
    {.name = "custom-tlv",
     .values = "TYPE VALUE",
     .help = "add a protected TLV: 0x and hexadecimal, or text",
     .use = CLI_REPEATED},
    {.name = "board", .values = BOARD_VALUES, .help = "the board, which sets the defaults below"},
    LAYOUT_OPTION,
    {.name = "header-size",
     .letter = 'H',
     .values = "N",
     .help = "the header's size; a binary must start with that much room"},
    {.name = "pad-header", .help = "put the header before the binary, whatever that starts with"},
    {.name = "slot-size", .letter = 'S', .values = "N", .help = "the slot's size"},
    {.name = "slot-address", .values = "ADDRESS", .help = "where the primary slot starts"},
    {.name = "header-address",
     .letter = 'F',
     .alias = "rom-fixed",
     .values = "ADDRESS",
     .help = "the header's load address, for an MCUboot that checks it"},
    {.name = "align", .values = "N", .help = "the flash's write unit"},
    {.name = "erased-val", .letter = 'R', .values = "0|0xff", .help = "what erased flash reads as"},
    {.name = "pad", .help = "fill the slot, and end with the mark that requests an install"},
    {.name = "confirm", .help = "the same, and set the image_ok mark"},
    {.name = "exclude",
     .values = "ADDRESS",
     .help = "leave out the ELF or HEX segment that starts here",
     .use = CLI_REPEATED},
    PASSPHRASE_OPTION,
    SIGNER_OPTION,
    {0},
};

const cli_command sign_command = {
    .name = "sign",
    .operands = "IN OUT",
    .summary = "Sign firmware with Ed25519 and two ML-DSA keys",
    .details =
        "IN is a binary, an ELF or Intel HEX file, or a signed MCUboot image, which keeps its\n"
        "header size, load address, version, counter, components and protected TLVs. OUT is a\n"
        "binary, or Intel HEX if its name ends in .hex.",
    .options = options,
    .run = run,
};
