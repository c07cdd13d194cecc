#include "host/image/patch/patch.h"

#include <sys/stat.h>

#include "host/base/file.h"
#include "host/cli/commands.h"
#include "host/cli/output.h"
#include "host/image/input/firmware.h"

/* So `patch OLD NEW`, which lacks its --from, cannot destroy NEW. */
static bool may_write(const char *path) {
    struct stat status;
    AUTO_BUFFER head = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        return true;
    }
    return file_read_head(path, 4, &head) &&
           ((head.size == 4 && pqb_load_le32(head.data) == PQB_PATCH_MAGIC) ||
            FAIL(ERROR_INPUT,
                 "%s: it is not a patch, and is never overwritten; name another output", path));
}

static bool run(const cli_args *args) {
    const char *from = cli_value(args, "from");
    const char *to = args->operands[0];
    const char *out = args->operands[1];
    AUTO_BUFFER base = {0};
    AUTO_BUFFER target = {0};
    AUTO_BUFFER patch = {0};
    if (!may_write(out) || (from != NULL && !firmware_read_signed(from, &base)) ||
        !firmware_read_signed(to, &target) ||
        !patch_make_for_images(from, span_of(&base), to, span_of(&target), &patch) ||
        !file_write(out, patch.data, patch.size, 0666)) {
        return false;
    }
    const uint32_t whole = patch_word(span_of(&patch), 0, PQB_SEGMENT_TARGET_SIZE);
    output_text("Wrote %s: %zu bytes, %.1f %% of %s.\n", out, patch.size,
                100.0 * (double)patch.size / whole, to);
    output_json(
        json_pack("{sI sI}", "size", (json_int_t)patch.size, "image_size", (json_int_t)whole));
    return true;
}

static const cli_option options[] = {
    {.name = "from", .values = "OLD", .help = "the signed image that the device runs"},
    {0},
};

const cli_command patch_command = {
    .name = "patch",
    .operands = "IMAGE OUT",
    .summary = "Write a patch to a signed image, for a transport of your own",
    .details = "Without --from the patch is the image, compressed, and fits every device. The\n"
               "application applies it with pqboot/app_patch.h. A fleet needs none of this, since\n"
               "'pqboot release' makes its own patches.",
    .options = options,
    .run = run,
};
