#include "host/cli/release_options.h"

#include "host/base/number.h"
#include "host/cli/options.h"

static const number_kind percentage = {"a percentage from 0 to 100", 0, 100, false, number_percent};

static bool has_any(const cli_args *args, const char *const *names) {
    while (*names != NULL && !cli_flag(args, *names)) {
        names++;
    }
    return *names != NULL;
}
#define HAS_ANY(args, ...) has_any((args), (const char *const[]){__VA_ARGS__, NULL})

static bool read_mark(const cli_args *args, const char *set, const char *clear, mark_change *mark) {
    *mark = cli_flag(args, set) ? MARK_SET : cli_flag(args, clear) ? MARK_CLEAR : MARK_KEEP;
    return !cli_flag(args, set) || !cli_flag(args, clear) ||
           FAIL(ERROR_INPUT, "--%s and --%s exclude each other", set, clear);
}

/* Options that say whom to offer it to also put it on offer. The others leave it as it is. */
static bool read_state(const cli_args *args, release_terms *terms) {
    const bool offers = HAS_ANY(args, "percent", "class", "stages", "tag", "device", "everyone");
    const bool withdraws = HAS_ANY(args, "withdraw", "vulnerable");
    const bool is_known = cli_flag(args, "known");
    terms->retry = cli_flag(args, "retry");
    if (withdraws + is_known + (offers || HAS_ANY(args, "retry", "halt", "resume")) > 1) {
        return FAIL(ERROR_INPUT, "--withdraw (or --vulnerable) and --known exclude each other, and "
                                 "also --percent, --class, --retry and the others for an offer");
    }
    terms->state = withdraws ? RELEASE_WITHDRAWN : is_known ? RELEASE_KNOWN : RELEASE_OFFERED;
    terms->keeps_state = !offers && !withdraws && !is_known &&
                         HAS_ANY(args, "retry", "halt", "resume", "not-vulnerable", "notes",
                                 "stage-wait", "stage-success", "halt-after", "halt-percent");
    return read_mark(args, "halt", "resume", &terms->halted) &&
           read_mark(args, "vulnerable", "not-vulnerable", &terms->vulnerable);
}

static bool read_optional(const cli_args *args, const char *name, const number_kind *kind,
                          optional_number *number) {
    AUTO_TEXT where = text_format("--%s", name);
    number->is_given = cli_flag(args, name);
    return !number->is_given || number_read(where, cli_value(args, name), kind, &number->value);
}

static bool read_stages(const cli_args *args, release_terms *terms) {
    AUTO_TEXT list = cli_flag(args, "stages") ? text_format("%s", cli_value(args, "stages")) : NULL;
    for (char *rest = list; rest != NULL; terms->stage_count++) {
        if (terms->stage_count == MAX_STAGES) {
            return FAIL(ERROR_INPUT, "--stages: there may be at most %d", MAX_STAGES);
        }
        if (!number_read("--stages", strsep(&rest, ","), &percentage,
                         &terms->stages[terms->stage_count])) {
            return false;
        }
    }
    terms->stage_wait.is_given = cli_flag(args, "stage-wait");
    return seconds_from_option(args, "stage-wait", 0, &terms->stage_wait.value) &&
           read_optional(args, "stage-success", &percentage, &terms->stage_success);
}

bool terms_from_options(const cli_args *args, typed_terms *self) {
    static const number_kind devices = {"a number of devices", 0, 1e9, true, NULL};
    release_terms *terms = &self->terms;
    optional_number percent = {0};
    if (cli_flag(args, "everyone") && HAS_ANY(args, "tag", "device")) {
        return FAIL(ERROR_INPUT, "--everyone excludes --tag and --device");
    }
    terms->sets_targets = HAS_ANY(args, "everyone", "tag", "device");
    terms->tags = self->tags = tags_from_options(args, "tag");
    terms->notes = cli_value(args, "notes");
    const bool read = read_state(args, terms) && class_from_options(args, terms->product_class) &&
                      read_optional(args, "percent", &percentage, &percent) &&
                      read_stages(args, terms) &&
                      read_optional(args, "halt-after", &devices, &terms->halt_after) &&
                      read_optional(args, "halt-percent", &percentage, &terms->halt_percent);
    terms->percent = percent.is_given ? percent.value : PUBLISH_KEEP_PERCENT;
    return read && terms_check(terms);
}

bool terms_add_devices(const cli_args *args, fleet *in, typed_terms *self) {
    release_terms *terms = &self->terms;
    for (const cli_given *given;
         (given = cli_repeated(args, "device", terms->device_count)) != NULL;
         terms->device_count++) {
        device_ref device;
        if (!device_from_argument(in, given->values[0], &device)) {
            return false;
        }
        buffer_append(&self->devices, &device, sizeof device);
    }
    terms->devices = (const device_ref *)self->devices.data;
    return true;
}

void typed_terms_free(typed_terms *self) {
    text_free(&self->tags);
    buffer_free(&self->devices);
}
