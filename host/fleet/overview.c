#include "host/fleet/overview.h"

#include <inttypes.h>
#include <stdlib.h>

#include "host/base/names.h"
#include "host/fleet/counts.h"
#include "host/fleet/describe.h"
#include "host/provision/json_file.h"

enum {
    LOW_BATTERY = 20, /* percent: the bands that start below this */
    BANDS = 100 / PQB_BATTERY_BAND + 1,
};

typedef struct {
    int64_t version;
    int64_t devices;
} version_count;

typedef struct {
    device_totals totals;
    buffer versions; /* a version_count for each situation */
} census;

static bool count_devices(void *context, planner *plan, const situation *which) {
    census *self = context;
    const fleet_device *device = plan->device;
    const device_report *report = &device->report;
    device_totals *totals = &self->totals;
    const unsigned troubles = troubles_of(plan);
    totals->devices += which->devices;
    totals->trust[trust_of(plan)] += which->devices;
    for (size_t i = 0; i < TROUBLE_COUNT; i++) {
        totals->troubles[i] += (troubles >> i & 1) * which->devices;
    }
    if (!device->revoked && device_is_for_development(device)) {
        totals->development += which->devices;
    }
    if (!device->revoked && report->seen != 0) {
        totals->kept_ratchets += report->ratchet == PQB_RATCHET_KEPT ? which->devices : 0;
        totals->lost_ratchets += report->ratchet == PQB_RATCHET_LOST ? which->devices : 0;
        totals->threat[(uint64_t)report->threat % PQB_THREAT_COUNT] += which->devices;
        buffer_append(&self->versions, &(version_count){report->runs.version, which->devices},
                      sizeof(version_count));
    }
    return true;
}

bool fleet_totals(fleet *self, device_totals *totals) {
    census all = {0};
    const bool done =
        fleet_begin_reading(self) &&
        db_end(self->db, situations_visit(self, (situation_visitor){count_devices, &all}));
    *totals = all.totals;
    buffer_free(&all.versions);
    return done;
}

static int latest_first(const void *a, const void *b) {
    const uint64_t first = (uint64_t)((const version_count *)a)->version;
    const uint64_t second = (uint64_t)((const version_count *)b)->version;
    return (first < second) - (first > second);
}

static json_t *versions_json(buffer *versions) {
    version_count *all = (version_count *)versions->data;
    const size_t count = versions->size / sizeof *all;
    json_t *array = json_array();
    if (count != 0) {
        qsort(all, count, sizeof *all, latest_first);
    }
    json_int_t devices = 0;
    for (size_t i = 0; i < count; i++) {
        devices += all[i].devices;
        if (i + 1 == count || all[i + 1].version != all[i].version) {
            json_array_append_new(
                array,
                json_pack("{so sI}", "version", json_version(all[i].version), "devices", devices));
            devices = 0;
        }
    }
    return array;
}

static json_t *batteries_json(const buffer *totals, json_int_t *low) {
    json_int_t bands[BANDS] = {0};
    for (size_t i = 0; i < totals->size / sizeof(count_total); i++) {
        const count_total *each = (const count_total *)totals->data + i;
        bands[(uint64_t)each->key.subject / PQB_BATTERY_BAND % BANDS] += each->amount;
        *low += each->key.subject < LOW_BATTERY ? each->amount : 0;
    }
    json_t *array = json_array();
    for (int i = 0; i < BANDS; i++) {
        json_array_append_new(
            array, json_pack("{si sI}", "battery", i * PQB_BATTERY_BAND, "devices", bands[i]));
    }
    return array;
}

static json_t *named_counts(const char *const *names, const int64_t *counts, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set_new(object, names[i], json_integer(counts[i]));
    }
    return object;
}

static int newest_first(const void *a, const void *b) {
    const int64_t first = ((const release_progress *)a)->release->id;
    const int64_t second = ((const release_progress *)b)->release->id;
    return (first < second) - (first > second);
}

/* Appends a blank release_progress for the newest of those under a number, until there are `most`.
 * `state` is NULL for any. */
static void choose(const fleet *self, const char *state, int64_t below, size_t most,
                   buffer *chosen) {
    AUTO_BUFFER all = {0};
    buffer_extend(&all, 0, 0);
    for (size_t i = 0; i < self->release_count; i++) {
        const fleet_release *release = &self->releases[i];
        if (!release_is_extract(release) && release->id < below &&
            (state == NULL || strcmp(state, release_state_name(self, release)) == 0)) {
            buffer_append(&all, &(release_progress){.release = release}, sizeof(release_progress));
        }
    }
    qsort(all.data, all.size / sizeof(release_progress), sizeof(release_progress), newest_first);
    const size_t room = most * sizeof(release_progress) - chosen->size;
    buffer_append(chosen, all.data, all.size < room ? all.size : room);
}

static json_t *describe_chosen(fleet *self, buffer *chosen, count_effort effort,
                               const situation_visitor *also) {
    release_progress *each = (release_progress *)chosen->data;
    const size_t count = chosen->size / sizeof *each;
    AUTO_JSON items = json_array();
    bool done = progress_count(self, each, count, effort, also);
    for (size_t i = 0; done && i < count; i++) {
        done = json_array_append_new(items, release_json(self, &each[i])) == 0;
    }
    return done ? json_incref(items) : NULL;
}

static json_t *numbers_in_state(const fleet *self, const char *state) {
    AUTO_BUFFER chosen = {0};
    json_t *array = json_array();
    choose(self, state, INT64_MAX, self->release_count, &chosen);
    for (size_t i = 0; i < chosen.size / sizeof(release_progress); i++) {
        json_array_append_new(array,
                              json_integer(((const release_progress *)chosen.data)[i].release->id));
    }
    return array;
}

static json_t *put_together(const fleet *self, census *all, const buffer *batteries,
                            json_t *releases) {
    const device_totals *totals = &all->totals;
    const char *const threats[] = {threat_name(0), threat_name(1), threat_name(2)};
    json_int_t low = 0;
    json_t *bands = batteries_json(batteries, &low);
    json_t *attention = named_counts(trouble_names, totals->troubles, TROUBLE_COUNT);
    json_object_set_new(attention, "low_battery", json_integer(low));
    json_object_set_new(attention, "halted", numbers_in_state(self, "halted"));
    json_object_set_new(attention, "damaged", numbers_in_state(self, "damaged"));
    return json_pack("{sI sI so so s{sI sI} so so so sO}", "devices", (json_int_t)totals->devices,
                     "development", (json_int_t)totals->development, "trust",
                     named_counts(trust_names, totals->trust, TRUST_COUNT), "threat",
                     named_counts(threats, totals->threat, PQB_THREAT_COUNT), "ratchet", "kept",
                     (json_int_t)totals->kept_ratchets, "lost", (json_int_t)totals->lost_ratchets,
                     "versions", versions_json(&all->versions), "battery", bands, "attention",
                     attention, "releases", releases);
}

static json_t *take_overview(fleet *self) {
    census all = {0};
    AUTO_BUFFER chosen = {0};
    AUTO_BUFFER batteries = {0};
    choose(self, "halted", INT64_MAX, OVERVIEW_RELEASES / 2, &chosen);
    choose(self, "offered", INT64_MAX, OVERVIEW_RELEASES, &chosen);
    AUTO_JSON releases =
        describe_chosen(self, &chosen, COUNT_QUICKLY, &(situation_visitor){count_devices, &all});
    json_t *overview = releases != NULL && counts_of_batteries(self, &batteries)
                           ? put_together(self, &all, &batteries, releases)
                           : NULL;
    buffer_free(&all.versions);
    return overview;
}

json_t *fleet_overview(fleet *self) {
    return fleet_begin_reading(self) ? end_reading(self, take_overview(self)) : NULL;
}

static json_t *list_releases(fleet *self, int64_t below, size_t most, count_effort effort) {
    AUTO_BUFFER chosen = {0};
    if (!fleet_begin_reading(self)) {
        return NULL;
    }
    choose(self, NULL, below, most, &chosen);
    return end_reading(self, describe_chosen(self, &chosen, effort, NULL));
}

json_t *fleet_release_page(fleet *self, page_request page, count_effort effort) {
    int64_t limit = 0;
    int64_t below = 0;
    json_t *items = page_bounds(page, &limit, &below)
                        ? list_releases(self, below, (size_t)limit + 1, effort)
                        : NULL;
    return items != NULL ? page_of(items, limit, "release") : NULL;
}

json_t *fleet_all_releases(fleet *self) {
    AUTO_BUFFER chosen = {0};
    if (!db_begin(self->db, DB_SNAPSHOT)) {
        return NULL;
    }
    for (size_t i = 0; i < self->release_count; i++) {
        const release_progress blank = {.release = &self->releases[i]};
        buffer_append(&chosen, &blank, release_is_extract(blank.release) ? 0 : sizeof blank);
    }
    return end_reading(self, describe_chosen(self, &chosen, COUNT_EXACTLY, NULL));
}

json_t *fleet_release_details(fleet *self, int64_t number, count_effort effort) {
    if (!fleet_begin_reading(self)) {
        return NULL;
    }
    release_progress progress = {.release = number > 0 ? release_by_id(self, number) : NULL};
    const bool done = (progress.release != NULL ||
                       FAIL(ERROR_INPUT, "%" PRId64 ": there is no such release", number)) &&
                      progress_count(self, &progress, 1, effort, NULL);
    return end_reading(self, done ? release_json(self, &progress) : NULL);
}
