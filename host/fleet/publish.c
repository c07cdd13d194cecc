#include "host/fleet/publish.h"

#include <inttypes.h>

#include "host/fleet/blob_store.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/rejections.h"
#include "host/fleet/release_file.h"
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

static void apply_terms(const fleet *self, const fleet_release *before, const release_terms *terms,
                        fleet_release *release) {
    release->id = before != NULL ? before->id : next_number(self);
    release->state = before != NULL && terms->keeps_state ? before->state : terms->state;
    release->percent = terms->percent != PUBLISH_KEEP_PERCENT ? terms->percent
                       : before != NULL                       ? before->percent
                                                              : 100;
    if (before != NULL) {
        memcpy(release->product_class, before->product_class, PQB_CLASS_SIZE);
    }
}

static bool publish_one(fleet *self, const release_subject *subject, const release_terms *terms,
                        int64_t *number, bool *mended) {
    const fleet_release *before = find(self, subject);
    const bool has_file = subject->file.size != 0;
    if (before == NULL && !has_file) {
        return FAIL(ERROR_INPUT, "%s: there is no such release", subject->name);
    }
    const bool was_offered = before != NULL && before->state == RELEASE_OFFERED;
    fleet_release release = has_file ? subject->described : *before;
    apply_terms(self, before, terms, &release);
    *number = release.id;
    return choose_class(subject->name, terms->product_class, before == NULL, &release) &&
           (was_offered || check_epoch(self, subject->name, &release)) &&
           (has_file ? store(self, before, &release, subject->file, mended) &&
                           store_extract(self, &release, subject->file, mended)
                     : release_save(self, &release)) &&
           (!terms->retry || rejections_retry(self, release.id));
}

static bool check_request(const publish_request *request) {
    const release_terms *terms = &request->terms;
    if (request->count == 0 || request->count > PUBLISH_MAX_SUBJECTS) {
        return FAIL(ERROR_INPUT, "a release takes an image, a bundle or both");
    }
    if (terms->state > RELEASE_WITHDRAWN) {
        return FAIL(ERROR_INPUT, "a release is offered, known or withdrawn");
    }
    return terms->percent == PUBLISH_KEEP_PERCENT ||
           (terms->percent >= 0 && terms->percent <= 100) ||
           FAIL(ERROR_INPUT, "%" PRId64 " is not a percentage from 0 to 100", terms->percent);
}

/* Patches are made for a file, and for a release that comes on offer. */
static bool plan_patches(fleet *self, const publish_request *request,
                         const release_subject *subject, patch_plan *plan) {
    const release_terms *terms = &request->terms;
    const fleet_release *before = find(self, subject);
    const bool was_offered = before != NULL && before->state == RELEASE_OFFERED;
    const bool is_offered =
        before != NULL && terms->keeps_state ? was_offered : terms->state == RELEASE_OFFERED;
    if (!is_offered || (subject->file.size == 0 && (before == NULL || was_offered))) {
        return true;
    }
    fleet_release release = before != NULL ? *before : subject->described;
    return choose_class(subject->name, terms->product_class, before == NULL, &release) &&
           patch_plan_make(self, &release, subject->file, request->progress, plan);
}

static bool publish_all(fleet *self, const publish_request *request, const patch_plan *plans,
                        publish_result *result) {
    if (!fleet_begin_change(self)) {
        return false;
    }
    bool done = true;
    for (size_t i = 0; done && i < request->count; i++) {
        done = publish_one(self, &request->subjects[i], &request->terms, &result->number[i],
                           &result->mended[i]) &&
               patch_plan_store(self, release_by_id(self, result->number[i]), &plans[i]);
    }
    return fleet_end_change(self, done);
}

bool fleet_publish(fleet *self, const publish_request *request, publish_result *result) {
    patch_plan plans[PUBLISH_MAX_SUBJECTS] = {0};
    *result = (publish_result){0};
    bool done = check_request(request) && fleet_refresh(self);
    for (size_t i = 0; done && i < request->count; i++) {
        done = plan_patches(self, request, &request->subjects[i], &plans[i]);
    }
    done = done && publish_all(self, request, plans, result);
    for (size_t i = 0; i < PUBLISH_MAX_SUBJECTS; i++) {
        patch_plan_free(&plans[i]);
    }
    return done;
}
