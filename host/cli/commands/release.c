#include <inttypes.h>

#include "host/base/file.h"
#include "host/base/number.h"
#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/cli/patch_report.h"
#include "host/fleet/overview.h"
#include "host/fleet/publish.h"
#include "host/image/input/firmware.h"
#include "host/image/product_class.h"

static bool read_terms(const cli_args *args, release_terms *terms) {
    static const number_kind percentage = {"a whole percentage from 0 to 100", 0, 100, true,
                                           number_percent};
    const char *percent = cli_value(args, "percent");
    const bool offers = percent != NULL || cli_flag(args, "class");
    terms->retry = cli_flag(args, "retry");
    if (cli_flag(args, "withdraw") + cli_flag(args, "known") + (offers || terms->retry) > 1) {
        return FAIL(ERROR_INPUT, "--withdraw and --known exclude each other, and also --percent, "
                                 "--class and --retry");
    }
    if (args->operand_count > PUBLISH_MAX_SUBJECTS) {
        return FAIL(ERROR_INPUT, "release takes an image, a bundle or both");
    }
    terms->state = cli_flag(args, "withdraw") ? RELEASE_WITHDRAWN
                   : cli_flag(args, "known")  ? RELEASE_KNOWN
                                              : RELEASE_OFFERED;
    terms->keeps_state = terms->retry && !offers;
    double share = PUBLISH_KEEP_PERCENT;
    const bool read = class_from_options(args, terms->product_class) &&
                      (percent == NULL || number_read("--percent", percent, &percentage, &share));
    terms->percent = (int64_t)share;
    return read;
}

/* The subject points into `file`. */
static bool read_subject(const cli_args *args, const char *name, buffer *file,
                         release_subject *subject) {
    uint32_t number = 0;
    if (!file_exists(name) && number_parse_u32(name, &number) && number != 0) {
        *subject = (release_subject){.name = name, .number = number};
        return true;
    }
    if (!firmware_read_signed(name, file)) {
        return false;
    }
    if (cli_flag(args, "withdraw")) {
        return release_subject_identify(name, span_of(file), subject);
    }
    const char *keys = cli_value(args, "keys");
    return keys != NULL ? release_subject_verify(name, span_of(file), keys, subject)
                        : FAIL(ERROR_INPUT, "release needs --keys KEYS to verify %s", name);
}

static void warn_of_blockages(const fleet_overview *all, const fleet_release *release,
                              const char *title) {
    AUTO_BUFFER found = {0};
    overview_blockages(all, release, &found);
    const blockage *each = (const blockage *)found.data;
    for (size_t i = 0; i < found.size / sizeof *each; i++) {
        const bool waits = each[i].why == OBSTACLE_SERVER_KEY || each[i].why == OBSTACLE_DAMAGED;
        output_warning(
            waits ? "%zu enrolled device%s must wait for %s: %s"
                  : "%zu enrolled device%s would refuse %s, and will not be offered it: %s",
            each[i].devices, each[i].devices == 1 ? "" : "s", title,
            obstacle_explanation(each[i].why));
    }
}

static bool report(fleet *from, const fleet_overview *all, const release_tally *tally,
                   const release_terms *terms) {
    const fleet_release *release = tally->release;
    AUTO_TEXT title = release_title(release);
    json_t *object = overview_release(all, tally);
    if (release->state == RELEASE_OFFERED) {
        const bool classed = class_is_set(release->product_class);
        output_text("Offering %s to %" PRId64 " %% of %s%s: %lld of %zu devices.\n", title,
                    release->percent, classed ? "class " : "the fleet",
                    classed ? class_name(release->product_class).text : "",
                    json_integer_value(json_object_get(object, "devices")), all->count);
        warn_of_blockages(all, release, title);
    } else if (terms->keeps_state) {
        output_text("Devices may try %s again once it is offered, which it is not.\n", title);
    } else {
        output_text("%s %s. It is not offered, and devices that run it are trusted.\n",
                    release->state == RELEASE_KNOWN ? "Recorded" : "Withdrew", title);
    }
    const bool done = patch_report(from, release, object);
    output_json(object);
    return done;
}

static bool publish(const char *location, db_use use, const publish_request *request) {
    AUTO_FLEET into = {0};
    AUTO_OVERVIEW all = {0};
    publish_result result;
    if (!fleet_open(&into, location, use) || !fleet_publish(&into, request, &result) ||
        !overview_take(&all, &into)) {
        return false;
    }
    for (size_t i = 0; i < request->count; i++) {
        if (result.mended[i]) {
            output_warning("release %" PRId64 " was damaged in the database; storing it anew",
                           result.number[i]);
        }
        const release_tally *tally = overview_find(&all, result.number[i]);
        if (tally != NULL && !report(&into, &all, tally, &request->terms)) {
            return false;
        }
    }
    return true;
}

static bool run(const cli_args *args) {
    release_subject subjects[PUBLISH_MAX_SUBJECTS] = {0};
    buffer files[PUBLISH_MAX_SUBJECTS] = {0};
    publish_request request = {
        .subjects = subjects, .count = args->operand_count, .progress = patch_show_progress};
    bool done = read_terms(args, &request.terms);
    db_use use = DB_EXISTING;
    for (size_t i = 0; done && i < request.count; i++) {
        done = read_subject(args, args->operands[i], &files[i], &subjects[i]);
        use = subjects[i].file.size != 0 ? DB_CREATE : use;
    }
    done = done && publish(cli_value(args, "db"), use, &request);
    for (size_t i = 0; i < PUBLISH_MAX_SUBJECTS; i++) {
        buffer_free(&files[i]);
    }
    return done;
}

static const cli_option options[] = {
    DB_OPTION,
    {.name = "keys", .values = "KEYS", .help = "the public keys that verify the file"},
    {.name = "percent", .values = "N", .help = "offer it to this share of devices (at first, 100)"},
    CLASS_OPTION,
    VENDOR_OPTION,
    {.name = "known", .help = "trust devices that run it, but do not offer it"},
    {.name = "withdraw", .help = "stop offering and serving it"},
    {.name = "retry", .help = "offer it again to devices that dropped or reverted it"},
    {0},
};

const cli_command release_command = {
    .name = "release",
    .operands = "IMAGE|BUNDLE|NUMBER...",
    .summary = "Offer an image, a bundle or both to a fleet",
    .details =
        "To change a release, name its file or its number again. It keeps its percentage and\n"
        "class, and is offered unless --known or --withdraw is given; --retry alone leaves it\n"
        "as it is. Raising the percentage keeps the devices that were chosen. A bundle with new\n"
        "image keys must travel inside an image: see 'pqboot sign --bundle'.",
    .options = options,
    .run = run,
};
