#include "host/fleet/patch_plan.h"

#include "host/fleet/blob.h"
#include "host/fleet/blob_store.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/patch_store.h"
#include "host/fleet/release_file.h"
#include "host/image/patch/patch.h"

_Static_assert(PATCH_MAX_BASES < (int)PQB_INDEX_ENTRIES, "an index can list them all");

void patch_plan_free(patch_plan *plan) {
    buffer_free(&plan->file);
    for (size_t i = 0; i < plan->count; i++) {
        buffer_free(&plan->patches[i].bytes);
    }
}

/* It leaves `file` empty if the release is new or damaged. */
static bool load_file(fleet *self, const fleet_release *release, buffer *file) {
    AUTO_BUFFER blob = {0};
    bool sound = false;
    if (release->id != 0 && !release->damaged && !blob_load(self, release, &blob, &sound)) {
        return false;
    }
    return !sound || blob_decrypt(span_of(&blob), (uint32_t)release->size, release->key, file) ||
           FAIL(ERROR_INTERNAL, "cannot decrypt a release");
}

/* Appends each stored_patch of the release that is sound. */
static bool list_sound(fleet *self, const fleet_release *release, buffer *sound) {
    AUTO_BUFFER list = {0};
    bool done = patches_list(self, release->id, &list);
    for (size_t at = 0; done && at < list.size; at += sizeof(stored_patch)) {
        AUTO_BUFFER served = {0};
        bool damaged = false;
        done = patch_load(self, release, (const stored_patch *)(list.data + at), &served, &damaged);
        if (served.size != 0) {
            buffer_append(sound, list.data + at, sizeof(stored_patch));
        }
    }
    return done;
}

static bool has_base(const buffer *list, int64_t base) {
    const stored_patch *patches = (const stored_patch *)list->data;
    for (size_t i = 0; i < list->size / sizeof *patches; i++) {
        if (patches[i].base == base) {
            return true;
        }
    }
    return false;
}

/* A base that is damaged gets no patch. */
static bool make_one(fleet *self, const fleet_release *base, patch_plan *plan) {
    AUTO_BUFFER from = {0};
    if (base != NULL && (!load_file(self, base, &from) || from.size == 0)) {
        return error_recorded() == ERROR_NONE;
    }
    planned_patch *made = &plan->patches[plan->count++];
    made->base = base != NULL ? base->id : PATCH_FROM_NOTHING;
    made->base_mark = patch_base_mark(span_of(&from));
    return patch_make_for_images(base != NULL ? "an earlier release" : NULL, span_of(&from),
                                 "the release", span_of(&plan->file), &made->bytes);
}

static bool make_missing(fleet *self, const patch_bases *bases, const buffer *stored,
                         patch_progress *progress, patch_plan *plan) {
    const fleet_release *missing[PATCH_MAX_BASES + 1];
    size_t count = 0;
    for (size_t i = 0; i <= bases->count; i++) {
        const fleet_release *base = i != 0 ? bases->items[i - 1] : NULL;
        const int64_t number = base != NULL ? base->id : PATCH_FROM_NOTHING;
        if (has_base(stored, number)) {
            plan->patches[plan->count++].base = number;
        } else {
            missing[count++] = base;
        }
    }
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        if (progress != NULL) {
            progress(missing[i], i + 1, count);
        }
        done = make_one(self, missing[i], plan);
    }
    return done;
}

bool patch_plan_make(fleet *self, const fleet_release *release, span file, patch_progress *progress,
                     patch_plan *plan) {
    AUTO_BUFFER stored = {0};
    patch_bases bases;
    if (!release_has_image(release) || !load_file(self, release, &plan->file)) {
        return !release_has_image(release);
    }
    const bool is_stored = plan->file.size != 0;
    if (!is_stored && file.size == 0) {
        return true;
    }
    if (!is_stored) {
        buffer_append(&plan->file, file.data, file.size);
    }
    return release_identify("the release", span_of(&plan->file), plan->image) &&
           (!is_stored || list_sound(self, release, &stored)) &&
           patch_bases_choose(self, release, &bases) &&
           make_missing(self, &bases, &stored, progress, plan);
}

static bool is_planned(const patch_plan *plan, int64_t base) {
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->patches[i].base == base) {
            return true;
        }
    }
    return false;
}

static bool delete_unplanned(fleet *self, const fleet_release *release, const patch_plan *plan) {
    AUTO_BUFFER list = {0};
    bool done = patches_list(self, release->id, &list);
    const stored_patch *patches = (const stored_patch *)list.data;
    for (size_t i = 0; done && i < list.size / sizeof *patches; i++) {
        done = is_planned(plan, patches[i].base) || patch_delete(self, &patches[i]);
    }
    return done;
}

static bool store_patch(fleet *self, const fleet_release *release, span file,
                        const planned_patch *made) {
    AUTO_BUFFER served = {0};
    stored_patch patch = {release->id, made->base, {.base_mark = made->base_mark}};
    return made->bytes.size == 0 ||
           (patch_encrypt(release->key, file, span_of(&made->bytes), &patch.entry, &served) &&
            patch_save(self, &patch, span_of(&served)));
}

static bool store_index(fleet *self, const fleet_release *release, span file) {
    AUTO_BUFFER list = {0};
    AUTO_BUFFER served = {0};
    patch_entry entries[PQB_INDEX_ENTRIES];
    if (!patches_on_offer(self, release, &list)) {
        return false;
    }
    const size_t count = list.size / sizeof(stored_patch);
    for (size_t i = 0; i < count; i++) {
        entries[i] = ((const stored_patch *)list.data)[i].entry;
    }
    return patch_index_encrypt(release->key, file, entries, count, &served) &&
           patch_save(self, &(stored_patch){.release = release->id, .base = PATCH_INDEX},
                      span_of(&served));
}

/* Another operator may have stored another signing since the plan was made. */
bool patch_plan_store(fleet *self, const fleet_release *release, const patch_plan *plan) {
    if (plan->count == 0 || !same_digest(plan->image, release->holds.image)) {
        return true;
    }
    bool done = delete_unplanned(self, release, plan);
    for (size_t i = 0; done && i < plan->count; i++) {
        done = store_patch(self, release, span_of(&plan->file), &plan->patches[i]);
    }
    return done && store_index(self, release, span_of(&plan->file));
}
