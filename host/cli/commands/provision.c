#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "host/base/names.h"
#include "host/cli/commands.h"
#include "host/cli/esp_options.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/cli/passphrase.h"
#include "host/image/board/description.h"
#include "host/image/input/firmware.h"
#include "host/image/keys/key_folder.h"
#include "host/image/layout/layout.h"
#include "host/image/policy/policy_describe.h"
#include "host/image/policy/policy_file.h"
#include "host/image/verify.h"
#include "host/provision/esp.h"
#include "host/provision/identity.h"
#include "host/provision/plain.h"
#include "host/provision/provision.h"
#include "lib/format/ratchet_record.h"

static bool read_bundle(const char *path, buffer *bundle) {
    AUTO_BUFFER file = {0};
    span inside;
    if (!firmware_read_signed(path, &file) ||
        bundle_unwrap(path, span_of(&file), &inside) != PQB_OK) {
        return false;
    }
    buffer_append(bundle, inside.data, inside.size);
    return true;
}

static bool make_bundle(const cli_args *args, key_set *keys, const pqb_image *image,
                        buffer *bundle) {
    const char *folder = cli_value(args, "keys");
    bundle_request request = {.epoch = 1, .counter = image->counter};
    memcpy(request.product_class, image->product_class, sizeof request.product_class);
    return policy_load_for_devices(cli_value(args, "policy"), &request.policy) &&
           key_folder_load(folder, KEYS_IMAGE | KEYS_SERVER, keys) &&
           key_folder_load_private(folder, KEYS_ROOT,
                                   passphrase_from(cli_value(args, "passphrase-file")), keys) &&
           bundle_make(keys, &request, bundle);
}

/* The bundle that was named, else the one that the image carries, else a new one. */
static bool choose_bundle(const cli_args *args, key_set *keys, span file, buffer *bundle) {
    if (cli_flag(args, "bundle")) {
        return read_bundle(cli_value(args, "bundle"), bundle);
    }
    pqb_image image = {0};
    if (image_peek(cli_value(args, "image"), file, &image) != PQB_OK) {
        if (!cli_flag(args, "unchecked")) {
            return false;
        }
        error_clear();
        image = (pqb_image){0};
    }
    if (image.bundle_size == 0 || cli_flag(args, "policy")) {
        return make_bundle(args, keys, &image, bundle);
    }
    buffer_append(bundle, image_bundle(file, &image).data, image.bundle_size);
    return true;
}

static bool check_risk(const cli_args *args, const board *target, pqb_handoff handoff) {
    const char *risk = target->risks[handoff];
    return risk[0] == '\0' || cli_flag(args, "accept-risk") ||
           FAIL(ERROR_INPUT, "%s under the %s hand-off: %s; --accept-risk allows it", target->name,
                handoff_name(handoff), risk);
}

static bool read_options(const cli_args *args, device_contents *contents) {
    const char *handoff = cli_value(args, "handoff");
    contents->handoff = contents->board->handoff;
    if (handoff != NULL && !handoff_parse(handoff, &contents->handoff)) {
        return FAIL(ERROR_INPUT, "--handoff: '%s' is not locked or monitor", handoff);
    }
    if (!check_risk(args, contents->board, contents->handoff)) {
        return false;
    }
    contents->development = cli_flag(args, "development");
    if (!esp_read_options(args, contents->board, &contents->esp)) {
        return false;
    }
    if (cli_flag(args, "serials") && cli_flag(args, "unchecked")) {
        return FAIL(ERROR_INPUT, "--serials and --unchecked exclude each other: a batch must boot");
    }
    return !(cli_flag(args, "bundle") && cli_flag(args, "policy")) ||
           FAIL(ERROR_INPUT, "--bundle and --policy exclude each other: a bundle holds its policy");
}

static void report_esp(const char *folder, const device_contents *contents, json_t *result) {
    AUTO_TEXT flash = esp_flash_command(contents->board, folder);
    AUTO_TEXT fuse = !contents->development ? esp_fuse_command(contents->board, folder) : NULL;
    output_text("Write the flash with:\n  %s\n", flash);
    if (pqb_ratchet_region(&contents->board->layout).size != 0) {
        AUTO_TEXT ratchet = esp_ratchet_command(contents->board, folder);
        output_text(
            "Then write the value that keeps its past check-ins private, and keep no copy:\n"
            "  %s\n",
            ratchet);
        json_object_set_new(result, "ratchet_command", json_text(ratchet));
    }
    if (fuse != NULL) {
        output_text("The chip boots nothing until its key is burnt, which cannot be undone:\n  %s\n"
                    "Then delete " ESP_KEY_FILE ".\n",
                    fuse);
    }
    json_object_set_new(result, "flash_command", json_text(flash));
    json_object_set_new(result, "fuse_command", json_text(fuse));
}

static void report_plain(const char *folder, const board *target, json_t *result) {
    plain_file files[PLAIN_MOST_FILES];
    const size_t count = plain_files(target, files);
    output_text("Write these with a programmer, as raw binaries:\n");
    for (const plain_file *file = files; file < files + count; file++) {
        AUTO_TEXT path = text_format("%s/%s", folder, file->name);
        output_text("  at 0x%08" PRIx32 "  %s%s\n", file->address, path,
                    file->is_secret ? " (it holds a secret: delete it afterwards)" : "");
        json_array_append_new(json_object_get(result, "files"),
                              json_pack("{so sI sb}", "path", json_text(path), "address",
                                        (json_int_t)file->address, "secret", file->is_secret));
    }
    output_text("Then turn on the chip's read-out protection, which closes its debug port.\n");
}

static bool report(const char *folder, const device_contents *contents, const pqb_bundle_head *head,
                   bool made) {
    const board *target = contents->board;
    const char *handoff = handoff_name(contents->handoff);
    device_identity identity;
    if (!identity_read_like(folder, target, &identity)) {
        return false;
    }
    AUTO_TEXT id = text_hex(identity.id, sizeof identity.id);
    output_text("Provisioned %s: board %s, hand-off %s, policy %s, epoch %u.\n"
                "Its id is %s. Its first boot admits the image.\n",
                folder, target->name, handoff, policy_name(&head->policy).text, head->epoch, id);
    json_t *result = json_pack("{so ss ss ss so sI sn sn sn sb s[]}", "device", json_text(folder),
                               "id", id, "board", target->name, "handoff", handoff, "policy",
                               json_text(policy_name(&head->policy).text), "epoch",
                               (json_int_t)head->epoch, "flash_command", "ratchet_command",
                               "fuse_command", "development", contents->development, "files");
    json_object_set_new(result, "serial", json_text(contents->serial));
    json_object_set_new(result, "made", json_boolean(made));
    if (target->kind == BOARD_ESPRESSIF) {
        report_esp(folder, contents, result);
    } else if (target->kind == BOARD_PLAIN) {
        report_plain(folder, target, result);
    }
    if (contents->development) {
        output_text("It is a development device: no fuse is burnt, and its secret is not safe.\n");
    }
    if (target->kind == BOARD_ESPRESSIF) {
        output_text("This port has not yet run on silicon.\n");
    }
    output_json(result);
    return true;
}

/* Each device is reported as soon as it is whole. The text gives the next steps for the last. */
static bool provision_batch(const char *batch, const buffer *list, device_contents contents,
                            const pqb_bundle *bundle) {
    const serial_number *serials = (const serial_number *)list->data;
    const size_t count = list->size / sizeof *serials;
    for (size_t i = 0; i < count; i++) {
        AUTO_TEXT name = serial_folder_name(serials[i].text);
        AUTO_TEXT folder = text_format("%s/%s", batch, name);
        bool made = false;
        contents.serial = serials[i].text;
        if (!device_provision_once(folder, &contents, bundle, &made)) {
            return false;
        }
        output_text("%zu of %zu: %s %s\n", i + 1, count, folder, made ? "made" : "was made before");
        if (i + 1 == count) {
            output_text("\nThe batch is complete. What follows holds for each device, with its own "
                        "folder.\n");
        }
        if ((output_is_json() || i + 1 == count) &&
            !report(folder, &contents, &bundle->head, made)) {
            return false;
        }
        fflush(stdout);
    }
    return true;
}

static bool provision(const cli_args *args, device_contents contents) {
    const char *image_path = cli_value(args, "image");
    const char *bundle_name = cli_flag(args, "bundle") ? cli_value(args, "bundle") : image_path;
    AUTO_KEY_SET keys = {0};
    AUTO_BUFFER image = {0};
    AUTO_BUFFER bundle = {0};
    AUTO_BUFFER serials = {0};
    pqb_bundle opened;
    pqb_image parsed;
    const char *list = cli_value(args, "serials");
    if (!read_options(args, &contents) || (list != NULL && !serials_read(list, &serials)) ||
        !device_read_image(contents.board, image_path, &image) ||
        !key_folder_load(cli_value(args, "keys"), KEYS_ROOTS, &keys) ||
        !key_set_roots(&keys, contents.roots) ||
        !choose_bundle(args, &keys, span_of(&image), &bundle) ||
        bundle_verify(bundle_name, span_of(&bundle), &keys, &opened) != PQB_OK ||
        (!cli_flag(args, "unchecked") &&
         image_verify_by_bundle(image_path, span_of(&image), &opened, &parsed) != PQB_OK)) {
        return false;
    }
    if (contents.board->kind == BOARD_ESPRESSIF && !cli_flag(args, "unchecked") &&
        !esp_check_image(contents.board, image_path, span_of(&image), contents.handoff)) {
        return false;
    }
    if (!esp_check_epoch(bundle_name, &contents.esp, opened.head.epoch)) {
        return false;
    }
    contents.bundle = opened.bytes;
    contents.image = pqb_source_memory(image.data, (uint32_t)image.size);
    if (list != NULL) {
        return provision_batch(args->operands[0], &serials, contents, &opened);
    }
    return device_provision(args->operands[0], &contents) &&
           report(args->operands[0], &contents, &opened.head, true);
}

static bool run(const cli_args *args) {
    const char *named = cli_value(args, "board");
    board target;
    if (!layout_board(named, cli_value(args, "layout"), &target)) {
        return false;
    }
    AUTO_TEXT folder = board_folder(named != NULL ? named : target.name);
    return provision(args, (device_contents){.board = &target, .board_folder = folder});
}

static const cli_option options[] = {
    {.name = "keys", .values = "KEYS", .use = CLI_REQUIRED, .help = "the folder of keys"},
    {.name = "image", .values = "IMAGE", .use = CLI_REQUIRED, .help = "the signed firmware"},
    {.name = "bundle",
     .values = "FILE",
     .help = "a signed bundle, so that no private key is needed"},
    {.name = "policy",
     .values = "NAME|FILE",
     .help = "make a bundle with this policy: " POLICY_SHIPPED},
    {.name = "board",
     .values = BOARD_VALUES,
     .help = "the board, or a port's built folder (" BOARD_DEFAULT ")"},
    LAYOUT_OPTION,
    {.name = "serials",
     .values = "FILE",
     .help = "make a device in DEVICE for each serial number in a list or CSV file"},
    {.name = "handoff",
     .values = "H",
     .help = "how the application starts: locked (the default on most boards) or monitor"},
    {.name = "accept-risk", .help = "allow a hand-off under which the board breaks a promise"},
    {.name = "development",
     .help = "burn no fuse: the secret is not protected, and the device's evidence says so"},
    ESP_OPTIONS,
    {.name = "unchecked", .help = "write an image that the device will refuse, to see it do so"},
    PASSPHRASE_OPTION,
    {0},
};

const cli_command provision_command = {
    .name = "provision",
    .operands = "DEVICE",
    .summary = "Make a device, with its own secret, in a new folder",
    .details =
        "The device gets the bundle given by --bundle, or else the one inside the image. With\n"
        "neither, or with --policy, a bundle of epoch 1 is signed with the root's private key.\n"
        "The folder can be copied or moved. It holds the device's secret. Its " IDENTITY_FILE "\n"
        "is public, and is what a fleet enrols.\n\n"
        "With --serials, DEVICE is the folder of a batch. If that is interrupted, run it again.",
    .options = options,
    .run = run,
};
