#include "host/fleet/publish.h"

#include <inttypes.h>
#include <stdlib.h>

#include "host/fleet/blob_store.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/describe.h"
#include "host/fleet/rejections.h"
#include "host/fleet/release_file.h"
#include "host/fleet/rules.h"
#include "host/image/product_class.h"
#include "lib/verify/rules.h"

bool release_subject_identify(const char *name, span file, release_subject *subject) {
    *subject = (release_subject){.name = name};
    return release_identify(name, file, subject->digest);
}

bool release_subject_verify(const char *name, span file, const char *key_folder,
                            release_subject *subject) {
    *subject = (release_subject){.name = name};
    if (!release_describe(name, key_folder, &file, &subject->described) ||
        !release_identify(name, file, subject->digest)) {
        return false;
    }
    subject->file = file;
    return true;
}

static const fleet_release *find(const fleet *self, const release_subject *subject) {
    if (subject->number != 0) {
        return release_by_id(self, subject->number);
    }
    const fleet_release *found = release_by_digest(self, subject->digest);
    const fleet_release *described = &subject->described;
    return found == NULL && subject->file.size != 0
               ? release_by_content(self, described->content, &described->keys.image)
               : found;
}

static int64_t next_number(const fleet *self) {
    int64_t last = 0;
    for (size_t i = 0; i < self->release_count; i++) {
        last = self->releases[i].id > last ? self->releases[i].id : last;
    }
    return last + 1;
}

/* A release is for the class that its file names, unless the operator chooses one. */
static bool choose_class(const char *name, const uint8_t wanted[PQB_CLASS_SIZE], bool is_new,
                         fleet_release *release) {
    const uint8_t *own =
        class_is_set(release->signed_class) ? release->signed_class : release->bundle_class;
    const bool chosen = class_is_set(wanted);
    if (chosen && !pqb_rule_class_fits(own, wanted)) {
        return FAIL(ERROR_REFUSED, "%s: it is signed for the class %s, not %s", name,
                    class_name(own).text, class_name(wanted).text);
    }
    if (chosen || is_new) {
        memcpy(release->product_class, chosen ? wanted : own, PQB_CLASS_SIZE);
    }
    return true;
}

static bool are_rivals(const fleet_release *a, const fleet_release *b) {
    return a->state == RELEASE_OFFERED && b->state == RELEASE_OFFERED && release_has_bundle(a) &&
           release_has_bundle(b) && a->holds.rank == b->holds.rank &&
           !same_digest(a->holds.bundle, b->holds.bundle) &&
           key_name_compare(a->keys.root, b->keys.root, PQB_ROOT_ID_SIZE) != KEYS_DIFFERENT &&
           memcmp(a->bundle_class, b->bundle_class, PQB_CLASS_SIZE) == 0 &&
           (pqb_rule_class_fits(a->product_class, b->product_class) ||
            pqb_rule_class_fits(b->product_class, a->product_class));
}

/* A device that took one of two bundles with the same epoch could never take the other. */
static bool check_epoch(const fleet *self, const char *name, const fleet_release *release) {
    for (size_t i = 0; i < self->release_count; i++) {
        const fleet_release *other = &self->releases[i];
        if (!release_is_extract(other) && are_rivals(release, other)) {
            return FAIL(ERROR_REFUSED,
                        "%s: release %" PRId64 " offers another bundle of epoch %" PRId64
                        "; make this one again, with a higher epoch",
                        name, other->id, other->holds.rank & PQB_MAX_EPOCH);
        }
    }
    return true;
}

/* Stores a release whose record was made from its file, and whose old record is `before` or NULL.
 * Sound stored bytes stay, though the file may be another signing of them. */
static bool store(fleet *self, const fleet_release *before, fleet_release *release, span file,
                  bool *mended) {
    if (before == NULL) {
        return release_insert(self, release, file);
    }
    release->size = before->size;
    release->damaged = before->damaged;
    memcpy(release->blob, before->blob, sizeof release->blob);
    memcpy(release->key, before->key, sizeof release->key);
    if (!release_mend(self, release, file, mended)) {
        return false;
    }
    const bool stays = same_digest(release->blob, before->blob);
    release_alias alias = {.release = release->id};
    memcpy(alias.digest, (stays ? release : before)->holds.image, DIGEST_SIZE);
    if (stays) {
        memcpy(release->holds.image, before->holds.image, DIGEST_SIZE);
        memcpy(release->label, before->label, sizeof release->label);
    }
    return (same_digest(alias.digest, release->holds.image) || release_add_alias(self, &alias)) &&
           release_save(self, release);
}

static bool store_extract(fleet *self, const fleet_release *release, span file, bool *mended) {
    fleet_release extract;
    AUTO_BUFFER wrapped = {0};
    return !release_has_image(release) || !release_has_bundle(release) ||
           (release_extract(release, file, &extract, &wrapped) &&
            store(self, release_by_id(self, extract.id), &extract, span_of(&wrapped), mended));
}

/* What is known of a subject as its change goes on. */
typedef struct {
    patch_plan patches;
    bool existed;
    fleet_release before;
    release_progress progress_before;
    int64_t number;
    bool mended;
    bool widened;
} publication;

static bool publish_one(fleet *self, const release_subject *subject, const release_terms *terms,
                        publication *work) {
    const fleet_release *stored = find(self, subject);
    const bool has_file = subject->file.size != 0;
    if ((stored == NULL && !has_file) || (stored != NULL && release_is_extract(stored))) {
        return FAIL(ERROR_INPUT, "%s: there is no such release", subject->name);
    }
    work->existed = stored != NULL;
    work->before = stored != NULL ? *stored : (fleet_release){0};
    const fleet_release *before = stored != NULL ? &work->before : NULL;
    const bool was_offered = before != NULL && before->state == RELEASE_OFFERED;
    fleet_release release = has_file ? subject->described : work->before;
    work->number = release.id = before != NULL ? before->id : next_number(self);
    terms_apply(terms, before, fleet_now(self), &release);
    if (!choose_class(subject->name, terms->product_class, before == NULL, &release) ||
        !terms_permit(self, terms, before, &release)) {
        return false;
    }
    work->widened = terms_widen(terms, before, &release);
    return (was_offered || check_epoch(self, subject->name, &release)) &&
           (!terms->sets_targets ||
            targets_save(self, release.id, terms->devices, terms->device_count)) &&
           (has_file ? store(self, before, &release, subject->file, &work->mended) &&
                           store_extract(self, &release, subject->file, &work->mended)
                     : release_save(self, &release)) &&
           terms_record(self, terms, before, &release);
}

/* Patches are made for a file, and for a release that comes on offer. */
static bool plan_patches(fleet *self, const publish_request *request,
                         const release_subject *subject, patch_plan *plan) {
    const release_terms *terms = &request->terms;
    const fleet_release *before = find(self, subject);
    const bool was_offered = before != NULL && before->state == RELEASE_OFFERED;
    const bool is_offered = terms_state(terms, before) == RELEASE_OFFERED && !request->dry_run;
    if (!is_offered || (subject->file.size == 0 && (before == NULL || was_offered))) {
        return true;
    }
    fleet_release release = before != NULL ? *before : subject->described;
    return choose_class(subject->name, terms->product_class, before == NULL, &release) &&
           patch_plan_make(self, &release, subject->file, request->progress, plan);
}

static bool count_before(fleet *self, const publish_request *request,
                         const release_subject *subject, release_progress *progress) {
    const fleet_release *before = find(self, subject);
    return before == NULL || progress_of(self, before, request->effort, progress);
}

/* A dry run leaves its change in memory, where it can be counted without holding a lock. */
static bool publish_all(fleet *self, const publish_request *request, publication *work) {
    if (!fleet_begin_change(self)) {
        return false;
    }
    bool done = true;
    for (size_t i = 0; done && i < request->count; i++) {
        done = publish_one(self, &request->subjects[i], &request->terms, &work[i]) &&
               patch_plan_store(self, release_by_id(self, work[i].number), &work[i].patches);
    }
    if (done && request->dry_run) {
        (void)db_end(self->db, false);
        return true;
    }
    done = fleet_end_change(self, done);
    for (size_t i = 0; done && request->terms.retry && i < request->count; i++) {
        done = rejections_retry(self, work[i].number);
    }
    return done;
}

static int64_t reach_of(const release_progress *progress) {
    return progress->devices[STAGE_WAITING] + progress->devices[STAGE_OFFERED];
}

static int64_t count_touched(const publish_request *request, const publication *work,
                             const release_progress *now) {
    const release_terms *terms = &request->terms;
    const int64_t before = reach_of(&work->progress_before);
    const bool moved = work->existed && terms_move_audience(terms, &work->before, now->release);
    const bool changes_trust = work->before.rules.vulnerable != now->release->rules.vulnerable ||
                               (!work->existed && now->release->state != RELEASE_OFFERED);
    /* A dry run has not cleared their strikes. */
    const int64_t retried = terms->retry && request->dry_run
                                ? now->devices[STAGE_REVERTED] + now->devices[STAGE_DROPPED]
                                : 0;
    return (moved ? before + reach_of(now) : llabs(reach_of(now) - before)) +
           (changes_trust ? now->running : 0) + retried;
}

static bool report(fleet *self, const publish_request *request, const publication *work,
                   publish_result *result) {
    release_progress now[PUBLISH_MAX_SUBJECTS] = {0};
    for (size_t i = 0; i < request->count; i++) {
        now[i] = (release_progress){release_by_id(self, work[i].number), .foresees = true};
        if (now[i].release == NULL) {
            return FAIL(ERROR_UNAVAILABLE, "%s: it was replaced meanwhile", db_name(self->db));
        }
    }
    bool done = progress_count(self, now, request->count, request->effort, NULL);
    for (size_t i = 0; done && i < request->count; i++) {
        result->number[i] = work[i].number;
        result->mended[i] = work[i].mended;
        result->widened[i] = work[i].widened;
        result->release[i] = release_json(self, &now[i]);
        done = json_object_set_new(result->release[i], "touched",
                                   json_integer(count_touched(request, &work[i], &now[i]))) == 0;
    }
    return done;
}

void publish_result_free(publish_result *self) {
    for (size_t i = 0; i < PUBLISH_MAX_SUBJECTS; i++) {
        json_decrefp(&self->release[i]);
    }
}

bool fleet_publish(fleet *self, const publish_request *request, publish_result *result) {
    publication work[PUBLISH_MAX_SUBJECTS] = {0};
    if (request->count == 0 || request->count > PUBLISH_MAX_SUBJECTS) {
        return FAIL(ERROR_INPUT, "a release takes an image, a bundle or both");
    }
    bool done = terms_check(&request->terms) && fleet_refresh(self);
    for (size_t i = 0; done && i < request->count; i++) {
        const release_subject *subject = &request->subjects[i];
        done = plan_patches(self, request, subject, &work[i].patches) &&
               (result == NULL || count_before(self, request, subject, &work[i].progress_before));
    }
    done = done && publish_all(self, request, work) &&
           (result == NULL || (db_begin(self->db, DB_SNAPSHOT) &&
                               db_end(self->db, report(self, request, work, result))));
    if (request->dry_run) {
        fleet_reload(self);
    }
    for (size_t i = 0; i < PUBLISH_MAX_SUBJECTS; i++) {
        patch_plan_free(&work[i].patches);
    }
    return done;
}
