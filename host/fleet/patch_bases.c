#include "host/fleet/patch_bases.h"

#include "host/fleet/catalogue.h"
#include "lib/verify/rules.h"

typedef struct {
    const fleet *from;
    const fleet_release *target;
    int64_t *runners; /* of each release */
    int64_t all;
    struct {
        uint8_t product_class[PQB_CLASS_SIZE];
        uint8_t image[DIGEST_SIZE];
        uint8_t
            content[DIGEST_SIZE]; /* known only of a factory image, which may be another signing */
        int64_t devices;
    } row;
} tally;

static void count_row(void *context) {
    tally *self = context;
    if (!pqb_rule_class_fits(self->target->product_class, self->row.product_class)) {
        return;
    }
    const fleet_release *runs = release_by_digest(self->from, self->row.image);
    if (runs == NULL) {
        runs = release_by_content(self->from, self->row.content, &(image_keys){0});
    }
    if (runs != NULL) {
        self->runners[runs - self->from->releases] += self->row.devices;
    }
    self->all += self->row.devices;
}

static bool count_runners(fleet *from, tally *self) {
    return DB_RUN(
        from->db,
        "SELECT d.class, r.image, CASE WHEN r.image = d.first_image OR r.seen = 0 "
        "THEN d.first_content ELSE r.image END, count(*) "
        "FROM devices d JOIN reports r ON r.id = d.id WHERE d.revoked = 0 GROUP BY 1, 2, 3",
        DB_OUT(DB_TO_BYTES(self->row.product_class), DB_TO_BYTES(self->row.image),
               DB_TO_BYTES(self->row.content), DB_TO_NUMBER(self->row.devices)),
        .visit = count_row, .context = self);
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
