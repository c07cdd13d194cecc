#include "host/fleet/terms.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "host/fleet/audit.h"
#include "host/fleet/describe.h"
#include "host/fleet/halting.h"
#include "host/fleet/rules.h"
#include "host/fleet/tags.h"
#include "host/image/product_class.h"

static int64_t share_of(double percent) {
    return llround(percent * ONE_PERCENT);
}

static bool check_percent(double percent) {
    return (percent >= 0 && percent <= 100 &&
            fabs(percent * ONE_PERCENT - (double)share_of(percent)) < 1e-6) ||
           FAIL(ERROR_INPUT, "%g is not a percentage from 0 to 100, with at most four decimals",
                percent);
}

static bool check_whole(const char *what, optional_number number, double most) {
    return !number.is_given ||
           (number.value >= 0 && number.value <= most && number.value == floor(number.value)) ||
           FAIL(ERROR_INPUT, "%s must be a whole number from 0 to %.0f", what, most);
}

static bool check_stages(const release_terms *terms) {
    if (terms->stage_count > MAX_STAGES) {
        return FAIL(ERROR_INPUT, "a release may have at most %d stages", MAX_STAGES);
    }
    for (size_t i = 0; i < terms->stage_count; i++) {
        if (!check_percent(terms->stages[i])) {
            return false;
        }
        if (share_of(terms->stages[i]) <= (i != 0 ? share_of(terms->stages[i - 1]) : 0)) {
            return FAIL(ERROR_INPUT, "each stage must be a greater percentage than the one before");
        }
    }
    return terms->stage_count == 0 || terms->percent == PUBLISH_KEEP_PERCENT ||
           FAIL(ERROR_INPUT, "a release takes stages or a percentage, not both");
}

/* No tag at all would mean every device, which is the opposite of what was asked. */
static bool check_targets(const release_terms *terms) {
    char tags[TAGS_SIZE] = "";
    return tags_add(tags, terms->tags) &&
           (terms->tags == NULL || *terms->tags == '\0' || *tags != '\0' ||
            FAIL(ERROR_INPUT, "a tag may not be empty")) &&
           (terms->device_count <= MAX_TARGETS ||
            FAIL(ERROR_INPUT, "a release may name at most %d devices; tag them instead",
                 MAX_TARGETS));
}

bool terms_check(const release_terms *terms) {
    if (terms->state > RELEASE_WITHDRAWN) {
        return FAIL(ERROR_INPUT, "a release is offered, known or withdrawn");
    }
    return (terms->percent == PUBLISH_KEEP_PERCENT || check_percent(terms->percent)) &&
           check_stages(terms) && check_targets(terms) &&
           (!terms->stage_success.is_given || check_percent(terms->stage_success.value)) &&
           (!terms->halt_percent.is_given || check_percent(terms->halt_percent.value)) &&
           check_whole("a stage's seconds", terms->stage_wait, 365.0 * DAY) &&
           check_whole("the failures that halt a release", terms->halt_after, 1e9) &&
           (terms->notes == NULL || text_check("notes", terms->notes, NOTES_SIZE, "\t\r\n"));
}

release_state terms_state(const release_terms *terms, const fleet_release *before) {
    return terms->vulnerable == MARK_SET          ? RELEASE_WITHDRAWN
           : before != NULL && terms->keeps_state ? (release_state)before->state
                                                  : terms->state;
}

/* New stages take no device out of a release that is on offer. */
static void apply_share(const release_terms *terms, const fleet_release *before,
                        fleet_release *release) {
    int64_t *stages = release->rules.stages;
    release->share = before != NULL ? before->share : WHOLE_SHARE;
    if (terms->stage_count == 0 && terms->percent == PUBLISH_KEEP_PERCENT) {
        return;
    }
    for (size_t i = 0; i < MAX_STAGES; i++) {
        stages[i] = i < terms->stage_count ? share_of(terms->stages[i]) : 0;
    }
    if (terms->stage_count == 0) {
        release->share = share_of(terms->percent);
    } else if (before == NULL || before->state != RELEASE_OFFERED || before->share < stages[0] ||
               terms->sets_targets) {
        release->share = stages[0];
    }
}

static void apply_limits(const release_terms *terms, rollout_rules *rules) {
    if (terms->stage_wait.is_given) {
        rules->stage_wait = (int64_t)terms->stage_wait.value;
    }
    if (terms->stage_success.is_given) {
        rules->stage_success = share_of(terms->stage_success.value);
    }
    if (terms->halt_after.is_given) {
        rules->halt_after = (int64_t)terms->halt_after.value;
    }
    if (terms->halt_percent.is_given) {
        rules->halt_share = share_of(terms->halt_percent.value);
    }
}

static void apply_marks(const release_terms *terms, int64_t now, rollout_rules *rules) {
    if (terms->vulnerable != MARK_KEEP) {
        rules->vulnerable = terms->vulnerable == MARK_SET;
    }
    if (terms->halted == MARK_SET && rules->halted == 0) {
        rules->halted = now;
    } else if (terms->halted == MARK_CLEAR) {
        rules->halted = 0;
        rules->resumes++;
    }
}

void terms_apply(const release_terms *terms, const fleet_release *before, int64_t now,
                 fleet_release *release) {
    rollout_rules *rules = &release->rules;
    *rules = before != NULL ? before->rules : default_rules;
    rules->created = before != NULL ? rules->created : now;
    release->state = terms_state(terms, before);
    apply_share(terms, before, release);
    apply_limits(terms, rules);
    apply_marks(terms, now, rules);
    if (terms->sets_targets) {
        memset(rules->tags, 0, sizeof rules->tags);
        (void)tags_add(rules->tags, terms->tags); /* they have been checked */
        rules->names_devices = (int64_t)terms->device_count;
    }
    if (before != NULL) {
        memcpy(release->product_class, before->product_class, PQB_CLASS_SIZE);
    }
    if (before == NULL || before->state != release->state || before->share != release->share ||
        terms->halted == MARK_CLEAR || terms->stage_count != 0 || terms->sets_targets) {
        rules->stage_began = now;
    }
}

bool terms_move_audience(const release_terms *terms, const fleet_release *before,
                         const fleet_release *after) {
    return terms->sets_targets ||
           memcmp(before->product_class, after->product_class, PQB_CLASS_SIZE) != 0;
}

/* To ask again for the share that a halted release has is to ask that it go on. */
bool terms_widen(const release_terms *terms, const fleet_release *before,
                 const fleet_release *after) {
    const bool asks_for_share = terms->percent != PUBLISH_KEEP_PERCENT || terms->stage_count != 0;
    return before != NULL && after->state == RELEASE_OFFERED &&
           (before->state != RELEASE_OFFERED || terms_move_audience(terms, before, after) ||
            (asks_for_share && after->share >= before->share && after->share != 0));
}

bool terms_permit(fleet *self, const release_terms *terms, const fleet_release *before,
                  const fleet_release *after) {
    AUTO_TEXT title = release_title(after);
    AUTO_OUTCOMES outcomes = {0};
    if (after->rules.vulnerable && after->state != RELEASE_WITHDRAWN) {
        return FAIL(ERROR_REFUSED, "%s is marked as vulnerable; take that mark away first", title);
    }
    if (!terms_widen(terms, before, after) || terms->halted != MARK_KEEP) {
        return true;
    }
    if (!outcomes_read(self, after, &outcomes)) {
        return false;
    }
    AUTO_TEXT why = outcomes_text(&outcomes);
    const bool is_halted = after->rules.halted != 0;
    return (!is_halted && !outcomes_pass_limits(&outcomes, &after->rules)) ||
           FAIL(ERROR_REFUSED, "%s %s%s%s; it goes to no more devices unless you also resume it",
                title, is_halted ? "is halted" : "has failed", outcomes.failed != 0 ? ", and " : "",
                outcomes.failed != 0 ? why : "");
}

static void describe_audience(const release_terms *terms, const fleet_release *release,
                              buffer *text) {
    const rollout_rules *rules = &release->rules;
    buffer_printf(text, " to %g %%", share_percent(release->share));
    if (class_is_set(release->product_class)) {
        buffer_printf(text, "; class %s", class_name(release->product_class).text);
    }
    if (*rules->tags != '\0') {
        buffer_printf(text, "; tags %s", rules->tags);
    }
    for (size_t i = 0; terms->sets_targets && i < terms->device_count; i++) {
        AUTO_TEXT id = text_hex(terms->devices[i].id, PQB_DEVICE_ID_SIZE);
        buffer_printf(text, "%s %s", i == 0 ? "; devices" : "", id);
    }
}

static char *describe(const fleet *self, const release_terms *terms, const fleet_release *release) {
    const rollout_rules *rules = &release->rules;
    buffer text = {0};
    buffer_printf(&text, "%s", release_state_name(self, release));
    if (release->state == RELEASE_OFFERED) {
        buffer_printf(&text, "%s", rules->halted != 0 ? ", of an offer" : "");
        describe_audience(terms, release, &text);
    }
    for (size_t i = 0; i < MAX_STAGES && rules->stages[i] != 0; i++) {
        buffer_printf(&text, "%s %g", i == 0 ? "; stages" : ",", share_percent(rules->stages[i]));
    }
    if (terms->stage_count != 0 || terms->stage_wait.is_given || terms->stage_success.is_given) {
        buffer_printf(&text, "; a stage takes %" PRId64 " seconds and %g %% success",
                      rules->stage_wait, share_percent(rules->stage_success));
    }
    if (terms->halt_after.is_given || terms->halt_percent.is_given) {
        buffer_printf(&text, "; halts at %" PRId64 " failures and over %g %%", rules->halt_after,
                      share_percent(rules->halt_share));
    }
    buffer_printf(&text, "%s%s%s",
                  terms->vulnerable == MARK_KEEP ? ""
                  : rules->vulnerable            ? "; vulnerable"
                                                 : "; not vulnerable",
                  terms->retry ? "; retried" : "", terms->notes != NULL ? "; notes set" : "");
    return (char *)text.data;
}

static const char *action_of(const release_terms *terms, const fleet_release *before,
                             const fleet_release *after) {
    if (before == NULL) {
        return "release";
    }
    if (terms->vulnerable == MARK_SET) {
        return "vulnerable";
    }
    if (terms->halted != MARK_KEEP) {
        return terms->halted == MARK_SET ? "halt" : "resume";
    }
    return after->state == RELEASE_WITHDRAWN && before->state != after->state ? "withdraw"
                                                                              : "change";
}

static void copy_actor(const fleet *self, char into[NAME_SIZE]) {
    snprintf(into, NAME_SIZE, "%s", fleet_actor(self));
}

bool terms_record(fleet *self, const release_terms *terms, const fleet_release *before,
                  const fleet_release *after) {
    const bool halts = after->rules.halted != 0 && (before == NULL || before->rules.halted == 0);
    AUTO_TEXT title = release_title(after);
    AUTO_TEXT detail = describe(self, terms, after);
    release_texts texts;
    if (!release_texts_read(self, after->id, &texts)) {
        return false;
    }
    if (before == NULL) {
        copy_actor(self, texts.author);
    }
    if (halts) {
        copy_actor(self, texts.halted_by);
    }
    if (terms->notes != NULL) {
        snprintf(texts.notes, sizeof texts.notes, "%s", terms->notes);
    }
    return release_texts_save(self, after->id, &texts) &&
           audit_record(self, &(audit_entry){.action = action_of(terms, before, after),
                                             .subject = title,
                                             .detail = detail}) &&
           (!halts || halt_announce(self, after, fleet_actor(self), "an operator halted it"));
}
