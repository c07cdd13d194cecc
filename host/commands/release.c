#include <inttypes.h>
#include <string.h>

#include "host/cli/commands.h"
#include "host/firmware/firmware.h"
#include "host/fleet/blob_store.h"
#include "host/fleet/census.h"
#include "host/fleet/options.h"
#include "host/fleet/release_file.h"
#include "host/text/number.h"
#include "host/util/file.h"
#include "host/util/names.h"
#include "host/util/output.h"

enum {
    MAX_FILES = 2
};

typedef struct {
    const char *name;
    buffer bytes;
    span file;
    uint8_t digest[DIGEST_SIZE];
    fleet_release release; /* only its id, if the operand is a release's number */
} item;

typedef struct {
    const cli_args *args;
    release_state state;
    double percent; /* negative if it was not given */
    uint8_t product_class[PQB_CLASS_SIZE];
    item items[MAX_FILES];
} job;

static bool read_options(job *self) {
    static const number_kind percentage = {"a whole percentage from 0 to 100", 0, 100, true,
                                           number_percent};
    const cli_args *args = self->args;
    const char *percent = cli_value(args, "percent");
    const bool offers = percent != NULL || cli_flag(args, "class") || cli_flag(args, "retry");
    if (cli_flag(args, "withdraw") + cli_flag(args, "known") + offers > 1) {
        return FAIL(STATUS_USAGE, "--withdraw and --known exclude each other, and also --percent, "
                                  "--class and --retry");
    }
    if (args->operand_count > MAX_FILES) {
        return FAIL(STATUS_USAGE, "release takes an image, a bundle or both");
    }
    self->state = cli_flag(args, "withdraw") ? RELEASE_WITHDRAWN
                  : cli_flag(args, "known")  ? RELEASE_KNOWN
                                             : RELEASE_OFFERED;
    return class_from_options(args, self->product_class) &&
           (percent == NULL || number_read("--percent", percent, &percentage, &self->percent));
}

static bool read_item(const job *self, item *next) {
    uint32_t number = 0;
    if (!file_exists(next->name) && cli_parse_number(next->name, &number) && number != 0) {
        next->release.id = number;
        return true;
    }
    if (!firmware_read_signed(next->name, &next->bytes)) {
        return false;
    }
    next->file = span_of(&next->bytes);
    const char *keys = cli_value(self->args, "keys");
    if (self->state != RELEASE_WITHDRAWN &&
        !(keys != NULL
              ? release_describe(next->name, keys, &next->file, &next->release)
              : FAIL(STATUS_USAGE, "release needs --keys KEYS to verify %s", next->name))) {
        return false;
    }
    return release_identify(next->name, next->file, next->digest);
}

/* A release is for the class that its file names, unless the operator chooses one. */
static bool choose_class(const job *self, const item *next, bool is_new, fleet_release *release) {
    const uint8_t *own =
        class_is_set(release->signed_class) ? release->signed_class : release->bundle_class;
    const bool chosen = class_is_set(self->product_class);
    if (chosen && class_is_set(own) && memcmp(own, self->product_class, PQB_CLASS_SIZE) != 0) {
        return FAIL(STATUS_REFUSED, "%s: it is signed for the class %s, not %s", next->name,
                    class_name(own).text, class_name(self->product_class).text);
    }
    if (chosen || is_new) {
        memcpy(release->product_class, chosen ? self->product_class : own, PQB_CLASS_SIZE);
    }
    return true;
}

static bool publish(const job *self, fleet *into, item *next) {
    fleet_release *release = &next->release;
    const fleet_release *existing =
        release->id != 0 ? release_by_id(into, release->id) : release_by_digest(into, next->digest);
    const bool is_new = existing == NULL;
    if (is_new && (release->id != 0 || self->state == RELEASE_WITHDRAWN)) {
        return FAIL(STATUS_USAGE, "%s: there is no such release", next->name);
    }
    if (is_new) {
        release->percent = 100;
    } else {
        *release = *existing;
    }
    release->state = self->state;
    release->percent = self->percent >= 0 ? (int64_t)self->percent : release->percent;
    const bool may_mend = !is_new && next->file.size != 0 && self->state != RELEASE_WITHDRAWN;
    return choose_class(self, next, is_new, release) &&
           (!may_mend || release_mend(into, release, next->file)) &&
           (is_new ? release_insert(into, release, next->file) : release_update(into, release)) &&
           (!cli_flag(self->args, "retry") || rejections_retry(into, release->id));
}

static bool publish_all(job *self, fleet *into) {
    bool done = true;
    for (size_t i = 0; done && i < self->args->operand_count; i++) {
        done = publish(self, into, &self->items[i]);
    }
    return done;
}

/* It looks at the whole class, since the percentage may be raised later. */
static void warn_of_refusals(const census *all, fleet_release release, const char *title) {
    static const pqb_err obstacles[] = {PQB_ERR_IMAGE_COUNTER, PQB_ERR_BUNDLE_RETIRED,
                                        PQB_ERR_IMAGE_CLASS, PQB_ERR_BUNDLE_CLASS,
                                        PQB_ERR_IMAGE_SIZE};
    release.percent = 100;
    for (size_t kind = 0; kind < sizeof obstacles / sizeof obstacles[0]; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < all->count; i++) {
            const fleet_device *device = &all->devices[i];
            count += rollout_includes(&release, device) &&
                     rollout_obstacle(all->fleet, &release, device) == obstacles[kind];
        }
        if (count != 0) {
            output_warning("%zu enrolled device%s would refuse %s, and will not be offered it: %s",
                           count, count == 1 ? "" : "s", title,
                           reason_explanation(obstacles[kind]));
        }
    }
}

static void report(const census *all, const item *done) {
    const fleet_release *release = &done->release;
    AUTO_TEXT title = release_title(release);
    json_t *object = census_release(all, release);
    if (release->state == RELEASE_OFFERED) {
        const bool classed = class_is_set(release->product_class);
        output_text("Offering %s to %" PRId64 " %% of %s%s: %lld of %zu devices.\n", title,
                    release->percent, classed ? "class " : "the fleet",
                    classed ? class_name(release->product_class).text : "",
                    json_integer_value(json_object_get(object, "devices")), all->count);
        warn_of_refusals(all, *release, title);
    } else {
        output_text("%s %s. It is not offered, and devices that run it are trusted.\n",
                    release->state == RELEASE_KNOWN ? "Recorded" : "Withdrew", title);
    }
    output_json(object);
}

static bool run(const cli_args *args) {
    job self = {.args = args, .percent = -1};
    bool done = read_options(&self);
    bool has_file = false;
    for (size_t i = 0; done && i < args->operand_count; i++) {
        self.items[i].name = args->operands[i];
        done = read_item(&self, &self.items[i]);
        has_file = has_file || self.items[i].file.size != 0;
    }
    const db_use use = has_file && self.state != RELEASE_WITHDRAWN ? DB_CREATE : DB_EXISTING;
    AUTO_FLEET into = {0};
    AUTO_CENSUS all = {0};
    done = done && fleet_open(&into, cli_value(args, "db"), use) && fleet_begin_change(&into) &&
           db_end(into.db, publish_all(&self, &into)) && census_take(&all, &into);
    for (size_t i = 0; i < MAX_FILES; i++) {
        if (done && i < args->operand_count) {
            report(&all, &self.items[i]);
        }
        buffer_free(&self.items[i].bytes);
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
        "class, and is offered unless --known or --withdraw is given. Raising the percentage\n"
        "keeps the devices that were chosen. A bundle with new image keys must travel inside\n"
        "an image: see 'pqboot sign --bundle'.",
    .options = options,
    .run = run,
};
