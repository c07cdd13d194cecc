#include <inttypes.h>

#include "host/base/names.h"
#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/image/describe.h"
#include "host/image/input/firmware.h"
#include "host/image/keys/key_folder.h"
#include "host/image/layout/layout.h"
#include "host/image/prepare/slot.h"
#include "host/image/product_class.h"
#include "host/image/verify.h"
#include "pqboot/try.h"

typedef struct {
    const char *path;
    buffer file;
    const char *bundle_path; /* of --bundle, or NULL */
    buffer bundle_file;
    uint32_t capacity; /* of the slot that --board or --layout gives, or 0 */
    key_set keys;

    bool is_bundle;
    pqb_image image;
    pqb_bundle carried; /* the bundle in the file, if image.bundle_size is not 0 */
} verification;

static pqb_err check_bundle_file(const char *path, const buffer *file, const key_set *roots,
                                 pqb_bundle *bundle) {
    span bytes;
    PQB_TRY(bundle_unwrap(path, span_of(file), &bytes));
    return bundle_verify(path, bytes, roots, bundle);
}

static pqb_err check_signatures(verification *job) {
    if (job->bundle_path == NULL) {
        return image_verify(job->path, span_of(&job->file), &job->keys, &job->image);
    }
    pqb_bundle bundle;
    PQB_TRY(check_bundle_file(job->bundle_path, &job->bundle_file, &job->keys, &bundle));
    return image_verify_by_bundle(job->path, span_of(&job->file), &bundle, &job->image);
}

static pqb_err check_image(verification *job) {
    const span file = span_of(&job->file);
    PQB_TRY(check_signatures(job));
    if (job->capacity != 0 &&
        !slot_check_fit(job->path, pqb_image_size(&job->image), job->capacity, ERROR_REFUSED)) {
        return PQB_ERR_IMAGE_SIZE;
    }
    if (job->image.bundle_size == 0) {
        return PQB_OK;
    }
    AUTO_TEXT name = text_format("%s, by its embedded bundle", job->path);
    PQB_TRY(bundle_verify(name, image_bundle(file, &job->image), &job->keys, &job->carried));
    return image_verify_by_bundle(name, file, &job->carried, &job->image);
}

static bool read_capacity(const cli_args *args, uint32_t *capacity) {
    board target;
    if (!cli_flag(args, "board") && !cli_flag(args, "layout")) {
        return true;
    }
    if (!layout_board(cli_value(args, "board"), cli_value(args, "layout"), &target)) {
        return false;
    }
    *capacity = pqb_layout_capacity(&target.layout);
    return true;
}

/* Loads only the keys that this file needs, so that a folder may hold no others. */
static bool load(const cli_args *args, verification *job) {
    if (!read_capacity(args, &job->capacity) || !firmware_read_signed(job->path, &job->file) ||
        (job->bundle_path != NULL && !firmware_read_signed(job->bundle_path, &job->bundle_file))) {
        return false;
    }
    const pqb_source source = pqb_source_memory(job->file.data, (uint32_t)job->file.size);
    const bool carries =
        pqb_image_peek(&source, &job->image) == PQB_OK && job->image.bundle_size != 0;
    job->is_bundle = carries && pqb_image_is_bundle(&job->image);
    if (job->is_bundle && job->bundle_path != NULL) {
        return FAIL(ERROR_INPUT, "%s: it is a bundle, and --bundle applies to images", job->path);
    }
    const unsigned roots = carries || job->bundle_path != NULL ? KEYS_ROOTS : 0;
    const unsigned image = job->is_bundle || job->bundle_path != NULL ? 0 : KEYS_IMAGE;
    return key_folder_load(cli_value(args, "keys"), roots | image, &job->keys);
}

static void report_valid(const verification *job, json_t *object) {
    const pqb_image *image = &job->image;
    if (!job->is_bundle) {
        const version_text version = version_name(image->version);
        output_text("%s: valid image, version %s, counter %" PRIu32 ", class %s.\n", job->path,
                    version.text, image->counter, class_name(image->product_class).text);
        json_object_update_new(object, json_pack("{ss sI so}", "version", version.text, "counter",
                                                 (json_int_t)image->counter, "class",
                                                 describe_class(image->product_class)));
    }
    if (image->bundle_size != 0) {
        const char *signer = key_name(bundle_signer(&job->carried, &job->keys));
        output_text("%s: valid %sbundle, epoch %" PRIu32 ", signed by %s.\n", job->path,
                    job->is_bundle ? "" : "embedded ", job->carried.head.epoch, signer);
        json_t *bundle = describe_bundle(&job->carried);
        json_object_set_new(bundle, "signer", json_string(signer));
        json_object_set_new(object, "bundle", bundle);
    }
    json_object_set_new(object, "type", json_string(job->is_bundle ? "bundle" : "image"));
}

static bool run(const cli_args *args) {
    verification job = {.path = args->operands[0], .bundle_path = cli_value(args, "bundle")};
    pqb_err result = PQB_NO_FAILURE;
    if (load(args, &job)) {
        result = job.is_bundle ? check_bundle_file(job.path, &job.file, &job.keys, &job.carried)
                               : check_image(&job);
    }
    const bool valid = result == PQB_OK;
    json_t *object =
        json_pack("{so sb ss? so sn sn sn sn sn}", "file", json_text(job.path), "valid", valid,
                  "reason", reason_name(result), "error", json_text(valid ? NULL : error_message()),
                  "type", "version", "counter", "class", "bundle");
    if (valid) {
        report_valid(&job, object);
    }
    output_json(object);
    buffer_free(&job.file);
    buffer_free(&job.bundle_file);
    key_set_free(&job.keys);
    return valid;
}

static const cli_option options[] = {
    {.name = "keys",
     .alias = "key",
     .values = "KEYS",
     .help = "the folder of public keys",
     .use = CLI_REQUIRED},
    {.name = "bundle", .values = "FILE", .help = "go by this bundle's keys, class and counter"},
    {.name = "board",
     .values = BOARD_VALUES,
     .help = "also check that the image fits this board's slot"},
    LAYOUT_OPTION,
    {0},
};

const cli_command verify_command = {
    .name = "verify",
    .operands = "FILE",
    .summary = "Check a signed image or a bundle, with public keys only",
    .details =
        "All three signatures of an image must be valid. A bundle must be signed by the root\n"
        "key or the spare, and one inside an image must also admit that image.",
    .options = options,
    .run = run,
};
