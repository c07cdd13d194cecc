#include "host/fleet/patch_bases.h"

#include "host/fleet/situations.h"
#include "lib/verify/rules.h"

typedef struct {
    const fleet *from;
    const fleet_release *target;
    int64_t *runners; /* of each release */
    int64_t all;
} tally;

static bool count_situation(void *context, planner *plan, const situation *which) {
    tally *self = context;
    const fleet_device *device = plan->device;
    if (device->revoked ||
        !pqb_rule_class_fits(self->target->product_class, device->product_class)) {
        return true;
    }
    const fleet_release *runs = plan->now.release;
    if (runs == NULL && device->report.seen == 0) {
        runs = release_by_content(self->from, device->first.content, &(image_keys){0});
    }
    if (runs != NULL) {
        self->runners[runs - self->from->releases] += which->devices;
    }
    self->all += which->devices;
    return true;
}

static bool count_runners(fleet *from, tally *self) {
    return db_begin(from->db, DB_SNAPSHOT) &&
           db_end(from->db, situations_visit(from, (situation_visitor){count_situation, self}));
}

static bool classes_meet(const fleet_release *a, const fleet_release *b) {
    return pqb_rule_class_fits(a->product_class, b->product_class) ||
           pqb_rule_class_fits(b->product_class, a->product_class);
}

/* The fleet's releases are in order, from the latest version down. */
bool patch_bases_choose(fleet *self, const fleet_release *target, patch_bases *bases) {
    AUTO_BUFFER memory = {0};
    tally counted = {.from = self, .target = target};
    counted.runners = (int64_t *)buffer_extend(&memory, 0, self->release_count * sizeof(int64_t));
    bases->count = 0;
    if (self->release_count != 0 && !count_runners(self, &counted)) {
        return false;
    }
    bool has_previous = false;
    for (size_t i = 0; i < self->release_count; i++) {
        const fleet_release *other = &self->releases[i];
        const bool is_later = (uint64_t)other->holds.version > (uint64_t)target->holds.version;
        if (!release_has_image(other) || other->id == target->id ||
            (is_later && other->state != RELEASE_WITHDRAWN)) {
            continue;
        }
        const bool is_previous = !has_previous && !is_later && classes_meet(other, target);
        if (is_previous ||
            (counted.all != 0 && counted.runners[i] * PATCH_BASE_SHARE >= counted.all)) {
            bases->items[bases->count++] = other;
        }
        has_previous |= is_previous;
    }
    return true;
}
