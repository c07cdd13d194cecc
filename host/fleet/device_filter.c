#include "host/fleet/device_filter.h"

#include <inttypes.h>
#include <stdio.h>

#include "host/base/names.h"
#include "host/base/number.h"
#include "host/fleet/tags.h"
#include "host/image/claims.h"
#include "host/image/product_class.h"

enum {
    FAILED_STAGES =
        1 << STAGE_REVERTED | 1 << STAGE_DROPPED | 1 << STAGE_CRASHING | 1 << STAGE_SILENT,
    ALL_STAGES = (1 << STAGE_OUTSIDE) - 1,
};

static const char *const keys[FILTER_COUNT] = {
#define FILTER_KEY(symbol, key, values, help) key,
    DEVICE_FILTERS(FILTER_KEY)
#undef FILTER_KEY
};

/* Gives the bit of one of the words, or `mask` for the word `all`, which may be NULL. */
static bool read_word(const char *text, const char *const *words, size_t count, const char *all,
                      int64_t mask, int64_t *value) {
    AUTO_BUFFER listed = {0};
    *value = all != NULL && strcasecmp(text, all) == 0 ? mask : 0;
    for (size_t i = 0; i < count; i++) {
        *value |= (int64_t)(strcasecmp(text, words[i]) == 0) << i;
        buffer_printf(&listed, "%s%s", i != 0 ? ", " : "", words[i]);
    }
    return *value != 0 || FAIL(ERROR_INPUT, "'%s' is not one of %s%s%s", text, listed.data,
                               all != NULL ? ", " : "", all != NULL ? all : "");
}

static bool read_stage(const char *text, int64_t *value) {
    const char *names[STAGE_OUTSIDE];
    for (size_t i = 0; i < STAGE_OUTSIDE; i++) {
        names[i] = stage_name((rollout_stage)i);
    }
    return read_word(text, names, STAGE_OUTSIDE, "failed", FAILED_STAGES, value);
}

static bool read_number(const char *key, const char *text, number_kind kind, int64_t *value) {
    double number = 0;
    const bool read = number_read(key, text, &kind, &number);
    *value = (int64_t)number;
    return read;
}

static bool read_text(const char *what, const char *text, char *into, size_t size) {
    return text_check(what, text, size, "") && snprintf(into, size, "%s", text) >= 0;
}

static bool read_value(device_filter *self, filter_kind kind, const char *text) {
    const char *const threats[] = {threat_name(0), threat_name(1), threat_name(2)};
    int64_t *value = &self->value[kind];
    pqb_version version;
    switch (kind) {
    case FILTER_SEARCH:
        return read_text("a search", text, self->search, sizeof self->search);
    case FILTER_TAG:
        return read_text("a tag", text, self->tag, sizeof self->tag);
    case FILTER_CLASS:
        return class_parse(text, NULL, self->product_class);
    case FILTER_VERSION:
        return version_parse(text, &version) && (*value = version_pack(version), true);
    case FILTER_TRUST:
        return read_word(text, trust_names, TRUST_COUNT, NULL, 0, value);
    case FILTER_THREAT:
        return read_word(text, threats, PQB_THREAT_COUNT, NULL, 0, value);
    case FILTER_ATTENTION:
        return read_word(text, trouble_names, TROUBLE_COUNT, "any", (1 << TROUBLE_COUNT) - 1,
                         value);
    case FILTER_STAGE:
        return read_stage(text, value);
    default:
        return false;
    }
}

bool device_filter_set(device_filter *self, const char *key, const char *value) {
    static const number_kind percentage = {"a whole percentage", 0, 101, true, number_percent};
    static const number_kind number = {"a release's number", 1, UINT32_MAX, true, NULL};
    size_t kind = 0;
    while (kind < FILTER_COUNT && strcmp(keys[kind], key) != 0) {
        kind++;
    }
    if (kind == FILTER_COUNT) {
        return FAIL(ERROR_INPUT, "there is no filter named '%s'", key);
    }
    self->given |= 1U << kind;
    if (kind == FILTER_BATTERY || kind == FILTER_RELEASE) {
        return read_number(key, value, kind == FILTER_BATTERY ? percentage : number,
                           &self->value[kind]);
    }
    return read_value(self, (filter_kind)kind, value) || error_prefix(key);
}

bool device_filter_check(const device_filter *self, const fleet *in) {
    const int64_t number = self->value[FILTER_RELEASE];
    if (!filter_has(self, FILTER_RELEASE)) {
        return !filter_has(self, FILTER_STAGE) ||
               FAIL(ERROR_INPUT, "the filter 'rollout' needs 'release' too");
    }
    return release_by_id(in, number) != NULL ||
           FAIL(ERROR_INPUT, "%" PRId64 ": there is no such release", number);
}

static bool is_at_stage(const device_filter *self, const planner *plan,
                        const fleet_release *release) {
    const int64_t stages = filter_has(self, FILTER_STAGE) ? self->value[FILTER_STAGE] : ALL_STAGES;
    return (stages >> rollout_standing(plan, release).stage & 1) != 0;
}

/* A situation's devices have any luck, with the release and with the steps to it. */
static bool may_be_at_stage(const device_filter *self, const planner *plan) {
    const fleet_release *release = release_by_id(plan->fleet, self->value[FILTER_RELEASE]);
    if (release == NULL || is_at_stage(self, plan, release)) {
        return release != NULL;
    }
    if (plan->choice == CHOSEN_TRULY) {
        return false;
    }
    planner unlucky = *plan;
    fleet_release widened = *release;
    unlucky.choice = CHOSEN_IF_ALL;
    widened.share = release->share != 0 ? WHOLE_SHARE : 0;
    return is_at_stage(self, &unlucky, release) || is_at_stage(self, &unlucky, &widened);
}

bool device_filter_needs_lot(const device_filter *self, const planner *plan) {
    const fleet_release *release = release_by_id(plan->fleet, self->value[FILTER_RELEASE]);
    if (release == NULL) {
        return false;
    }
    fleet_release closed = *release;
    closed.share = 0;
    return !is_at_stage(self, plan, &closed);
}

bool device_filter_passes(const device_filter *self, const planner *plan) {
    const fleet_device *device = plan->device;
    const device_report *report = &device->report;
    const int64_t *value = self->value;
    const bool reports = report->seen != 0 && !device->revoked;
    return (!filter_has(self, FILTER_TAG) || tags_meet(self->tag, device->tags)) &&
           (!filter_has(self, FILTER_CLASS) ||
            memcmp(self->product_class, device->product_class, PQB_CLASS_SIZE) == 0) &&
           (!filter_has(self, FILTER_VERSION) ||
            (reports && report->runs.version == value[FILTER_VERSION])) &&
           (!filter_has(self, FILTER_TRUST) || (value[FILTER_TRUST] >> trust_of(plan) & 1) != 0) &&
           (!filter_has(self, FILTER_THREAT) ||
            (reports && (value[FILTER_THREAT] >> (report->threat & 3) & 1) != 0)) &&
           (!filter_has(self, FILTER_ATTENTION) ||
            (value[FILTER_ATTENTION] & troubles_of(plan)) != 0) &&
           (!filter_has(self, FILTER_RELEASE) || may_be_at_stage(self, plan));
}
