#include <inttypes.h>

#include "host/base/file.h"
#include "host/base/number.h"
#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/cli/patch_report.h"
#include "host/cli/release_options.h"
#include "host/fleet/describe.h"
#include "host/fleet/halting.h"
#include "host/fleet/overview.h"
#include "host/fleet/publish.h"
#include "host/fleet/rules.h"
#include "host/image/input/firmware.h"
#include "host/image/product_class.h"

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
    if (cli_flag(args, "withdraw") || (cli_flag(args, "vulnerable") && !cli_flag(args, "keys"))) {
        return release_subject_identify(name, span_of(file), subject);
    }
    const char *keys = cli_value(args, "keys");
    return keys != NULL ? release_subject_verify(name, span_of(file), keys, subject)
                        : FAIL(ERROR_INPUT, "release needs --keys KEYS to verify %s", name);
}

static json_int_t number_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void warn_of_blockages(const json_t *object, const char *title) {
    const json_t *blockages = json_object_get(object, "blockages");
    for (size_t i = 0; i < json_array_size(blockages); i++) {
        const json_t *each = json_array_get(blockages, i);
        const char *why = json_string_value(json_object_get(each, "why"));
        const char *words = json_string_value(json_object_get(each, "explanation"));
        bool waits = false;
        for (obstacle delay = OBSTACLE_SERVER_KEY; why != NULL && obstacle_is_delay(delay);
             delay++) {
            waits |= strcmp(why, obstacle_name(delay)) == 0;
        }
        output_warning(
            waits ? "%lld enrolled device%s must wait for %s: %s"
                  : "%lld enrolled device%s would refuse %s, and will not be offered it: %s",
            number_in(each, "devices"), number_in(each, "devices") == 1 ? "" : "s", title,
            words != NULL ? words : "the cause is not known");
    }
}

static char *audience_of(const fleet_release *release) {
    const rollout_rules *rules = &release->rules;
    const bool classed = class_is_set(release->product_class);
    buffer text = {0};
    if (rules->names_devices != 0) {
        buffer_printf(&text, "%" PRId64 " named device%s%s", rules->names_devices,
                      rules->names_devices == 1 ? "" : "s", *rules->tags != '\0' ? " and " : "");
    }
    if (*rules->tags != '\0') {
        buffer_printf(&text, "%g %% of those tagged %s%s", share_percent(release->share),
                      rules->tags, classed ? " in " : "");
    } else if (rules->names_devices == 0) {
        buffer_printf(&text, "%g %% of %s", share_percent(release->share),
                      classed ? "" : "the fleet");
    } else {
        buffer_printf(&text, "%s", classed ? " in " : "");
    }
    if (classed) {
        buffer_printf(&text, "class %s", class_name(release->product_class).text);
    }
    return (char *)text.data;
}

static bool report_offer(fleet *from, const fleet_release *release, const json_t *object,
                         const char *title) {
    AUTO_TEXT audience = audience_of(release);
    device_totals totals;
    const rollout_rules rules = release->rules;
    const int64_t next = rules_next_stage(release);
    if (!fleet_totals(from, &totals)) {
        return false;
    }
    output_text("Offering %s to %s: %lld of %" PRId64 " devices.\n", title, audience,
                number_in(object, "devices"), totals.devices);
    if (next != 0) {
        output_text(
            "It goes on to %g %% once %g %% of those have succeeded, and not before %g hours.\n",
            share_percent(next), share_percent(rules.stage_success),
            (double)rules.stage_wait / 3600);
    }
    if (*rules.tags != '\0' && release->share == WHOLE_SHARE && number_in(object, "devices") == 0) {
        output_warning("no device that it fits has one of the tags %s", rules.tags);
    }
    warn_of_blockages(object, title);
    return true;
}

static void report_other(const fleet_release *release, const release_terms *terms,
                         const char *title) {
    if (release->state == RELEASE_OFFERED) {
        output_text("Halted %s. No more devices are offered it until --resume.\n", title);
    } else if (release->rules.vulnerable) {
        output_text("Marked %s as vulnerable. It is not offered, and devices that run it are not "
                    "trusted.\n",
                    title);
    } else if (terms->keeps_state && terms->retry) {
        output_text("Devices may try %s again once it is offered, which it is not.\n", title);
    } else {
        output_text("%s %s. It is not offered, and devices that run it are trusted.\n",
                    terms->keeps_state                ? "Changed"
                    : release->state == RELEASE_KNOWN ? "Recorded"
                                                      : "Withdrew",
                    title);
    }
}

static bool warn_of_failures(fleet *from, const fleet_release *release, const char *title) {
    AUTO_OUTCOMES outcomes = {0};
    if (!outcomes_read(from, release, &outcomes)) {
        return false;
    }
    AUTO_TEXT words = outcomes_text(&outcomes);
    if (outcomes.failed != 0 && release->state == RELEASE_OFFERED) {
        output_warning("%s: %s", title, words);
    }
    return true;
}

static bool report(fleet *from, const release_terms *terms, json_t *object) {
    const fleet_release *stored = release_by_id(from, number_in(object, "release"));
    if (stored == NULL) {
        return FAIL(ERROR_UNAVAILABLE, "%s: it was replaced meanwhile", db_name(from->db));
    }
    const fleet_release release = *stored;
    const bool goes_out = release.state == RELEASE_OFFERED && release.rules.halted == 0;
    AUTO_TEXT title = release_title(&release);
    if (!goes_out) {
        report_other(&release, terms, title);
    }
    return (!goes_out || report_offer(from, &release, object, title)) &&
           warn_of_failures(from, &release, title) && patch_report(from, &release, object);
}

static bool publish(fleet *into, const publish_request *request) {
    AUTO_PUBLISH_RESULT result = {0};
    bool done = fleet_publish(into, request, &result);
    for (size_t i = 0; done && i < request->count; i++) {
        if (request->dry_run) {
            AUTO_TEXT title = text_format("release %" PRId64, result.number[i]);
            output_text("The change to %s would touch %lld devices. Nothing was changed.\n", title,
                        number_in(result.release[i], "touched"));
            warn_of_blockages(result.release[i], title);
        } else if (result.mended[i]) {
            output_warning("release %" PRId64 " was damaged in the database; storing it anew",
                           result.number[i]);
        }
        done = request->dry_run || report(into, &request->terms, result.release[i]);
        output_json(json_incref(result.release[i]));
    }
    return done;
}

static bool run(const cli_args *args) {
    release_subject subjects[PUBLISH_MAX_SUBJECTS] = {0};
    buffer files[PUBLISH_MAX_SUBJECTS] = {0};
    AUTO_TERMS typed = {0};
    AUTO_FLEET into = {0};
    const bool dry_run = cli_flag(args, "dry-run");
    bool done = (args->operand_count <= PUBLISH_MAX_SUBJECTS ||
                 FAIL(ERROR_INPUT, "release takes an image, a bundle or both")) &&
                terms_from_options(args, &typed);
    db_use use = DB_EXISTING;
    for (size_t i = 0; done && i < args->operand_count; i++) {
        done = read_subject(args, args->operands[i], &files[i], &subjects[i]);
        use = subjects[i].file.size != 0 && !dry_run ? DB_CREATE : use;
    }
    done = done && fleet_from_options(args, use, &into) && terms_add_devices(args, &into, &typed) &&
           publish(&into, &(publish_request){.subjects = subjects,
                                             .count = args->operand_count,
                                             .terms = typed.terms,
                                             .progress = patch_show_progress,
                                             .dry_run = dry_run});
    for (size_t i = 0; i < PUBLISH_MAX_SUBJECTS; i++) {
        buffer_free(&files[i]);
    }
    return done;
}

static const cli_option options[] = {
    DB_OPTION,
    {.name = "keys", .values = "KEYS", .help = "the public keys that verify the file"},
    {.name = "percent", .values = "N", .help = "offer it to this share of devices (at first, 100)"},
    {.name = "stages", .values = "N,N,...", .help = "go through these percentages by itself"},
    {.name = "stage-wait", .values = "TIME", .help = "the least that a stage lasts (1d)"},
    {.name = "stage-success",
     .values = "N",
     .help = "the percentage of a stage that must succeed (80)"},
    CLASS_OPTION,
    VENDOR_OPTION,
    {.name = "tag",
     .values = "TAG",
     .help = "offer it only to devices with one of these tags",
     .use = CLI_REPEATED},
    {.name = "device",
     .values = "DEVICE",
     .help = "or to these, whatever its percentage",
     .use = CLI_REPEATED},
    {.name = "everyone", .help = "drop its tags and devices"},
    {.name = "notes", .values = "TEXT", .help = "what it is for, or what it changes"},
    {.name = "halt-after",
     .values = "N",
     .help = "halt once so many devices have failed it (3; 0 for never)"},
    {.name = "halt-percent",
     .values = "N",
     .help = "if they are over this share of those that finished (10)"},
    {.name = "halt", .help = "offer it to no more devices"},
    {.name = "resume", .help = "let it go on, and set aside its failures so far"},
    {.name = "known", .help = "trust devices that run it, but do not offer it"},
    {.name = "withdraw", .help = "stop offering and serving it"},
    {.name = "retry", .help = "offer it again to devices that dropped or reverted it"},
    {.name = "vulnerable", .help = "withdraw it, and distrust the devices that run it"},
    {.name = "not-vulnerable", .help = "trust them again"},
    DRY_RUN_OPTION,
    {0},
};

const cli_command release_command = {
    .name = "release",
    .operands = "IMAGE|BUNDLE|NUMBER...",
    .summary = "Offer an image, a bundle or both to a fleet",
    .details =
        "To change a release, name its file or its number again. It keeps every term that is not\n"
        "given. With no option, or one that says whom it is for, it is put on offer. Raising the\n"
        "percentage keeps the devices that were chosen. A release that has failed halts, and is\n"
        "not widened without --resume. A bundle with new image keys must travel inside an image:\n"
        "see 'pqboot sign --bundle'.",
    .options = options,
    .run = run,
};
