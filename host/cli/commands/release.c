#include <inttypes.h>

#include "host/base/file.h"
#include "host/base/number.h"
#include "host/base/output.h"
#include "host/cli/commands.h"
#include "host/fleet/census.h"
#include "host/fleet/options.h"
#include "host/fleet/publish.h"
#include "host/fleet/release_file.h"
#include "host/image/input/firmware.h"

enum {
    MAX_FILES = 2
};

typedef struct {
    release_subject subject;
    buffer bytes;
    int64_t number;
} item;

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
    if (args->operand_count > MAX_FILES) {
        return FAIL(ERROR_INPUT, "release takes an image, a bundle or both");
    }
    terms->state = cli_flag(args, "withdraw") ? RELEASE_WITHDRAWN
                   : cli_flag(args, "known")  ? RELEASE_KNOWN
                                              : RELEASE_OFFERED;
    terms->keeps_state = terms->retry && !offers;
    double share = -1;
    const bool read = class_from_options(args, terms->product_class) &&
                      (percent == NULL || number_read("--percent", percent, &percentage, &share));
    terms->percent = (int64_t)share;
    return read;
}

static bool read_item(const cli_args *args, const char *name, item *next) {
    release_subject *subject = &next->subject;
    uint32_t number = 0;
    subject->name = name;
    if (!file_exists(name) && number_parse_u32(name, &number) && number != 0) {
        subject->number = number;
        return true;
    }
    if (!firmware_read_signed(name, &next->bytes)) {
        return false;
    }
    const char *keys = cli_value(args, "keys");
    if (!cli_flag(args, "withdraw")) {
        subject->file = span_of(&next->bytes);
        if (!(keys != NULL ? release_describe(name, keys, &subject->file, &subject->described)
                           : FAIL(ERROR_INPUT, "release needs --keys KEYS to verify %s", name))) {
            return false;
        }
    }
    return release_identify(name, span_of(&next->bytes), subject->digest);
}

static bool publish_all(fleet *into, const release_terms *terms, item *items, size_t count) {
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = fleet_publish(into, &items[i].subject, terms, &items[i].number);
    }
    return done;
}

static void warn_of_blockages(const census *all, const fleet_release *release, const char *title) {
    AUTO_BUFFER found = {0};
    census_blockages(all, release, &found);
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

static void report(const census *all, const release_tally *tally, const release_terms *terms) {
    const fleet_release *release = tally->release;
    AUTO_TEXT title = release_title(release);
    json_t *object = census_release(all, tally);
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
    output_json(object);
}

static bool run(const cli_args *args) {
    release_terms terms = {0};
    item items[MAX_FILES] = {0};
    bool done = read_terms(args, &terms);
    db_use use = DB_EXISTING;
    for (size_t i = 0; done && i < args->operand_count; i++) {
        done = read_item(args, args->operands[i], &items[i]);
        use = items[i].subject.file.size != 0 ? DB_CREATE : use;
    }
    AUTO_FLEET into = {0};
    AUTO_CENSUS all = {0};
    done = done && fleet_open(&into, cli_value(args, "db"), use) && fleet_begin_change(&into) &&
           db_end(into.db, publish_all(&into, &terms, items, args->operand_count)) &&
           census_take(&all, &into);
    for (size_t i = 0; i < MAX_FILES; i++) {
        const release_tally *tally = done ? census_find(&all, items[i].number) : NULL;
        if (tally != NULL) {
            report(&all, tally, &terms);
        }
        buffer_free(&items[i].bytes);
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
