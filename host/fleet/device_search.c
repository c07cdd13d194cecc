#include "host/fleet/device_search.h"

#include <inttypes.h>
#include <stdlib.h>

#include "host/fleet/columns.h"
#include "host/fleet/describe.h"
#include "host/fleet/rules.h"
#include "host/fleet/tags.h"
#include "host/provision/json_file.h"

enum {
    LEAST_ID_DIGITS = 4, /* a shorter search is more likely part of a name */
    MOST_CANDIDATES = 16384,
    MOST_LOOKED_UP = 10000, /* devices: see add_situations */
};

/* A situation in which a device may pass. */
typedef struct {
    int64_t id;
    int64_t devices;
    bool needs_lot; /* only if the release's share takes it in */
} match;

static bool note_situation(void *context, planner *plan, const situation *which) {
    device_search *self = context;
    plan->choice = CHOSEN_IF_ANY;
    if (device_filter_passes(&self->filter, plan)) {
        const bool needs_lot = device_filter_needs_lot(&self->filter, plan);
        buffer_append(&self->matches, &(match){which->id, which->devices, needs_lot},
                      sizeof(match));
    }
    return true;
}

static int by_id(const void *a, const void *b) {
    const int64_t first = ((const match *)a)->id;
    const int64_t second = ((const match *)b)->id;
    return (first > second) - (first < second);
}

static bool add_situations(device_search *self) {
    AUTO_BUFFER named = {0};
    buffer_extend(&self->matches, 0, 0);
    if (!situations_visit(self->fleet, (situation_visitor){note_situation, self})) {
        return false;
    }
    const match *all = (const match *)self->matches.data;
    const size_t count = self->matches.size / sizeof *all;
    qsort(self->matches.data, count, sizeof *all, by_id);
    int64_t devices = 0;
    for (size_t i = 0; i < count; i++) {
        devices += all[i].devices;
    }
    /* To test many devices' names or batteries, a scan is quicker than the situations' index, which
     * the sum keeps the database from using. */
    const bool scans = self->condition.size != 0 && devices > MOST_LOOKED_UP;
    buffer_printf(&self->condition, " AND (situation%s IN (-1", scans ? " + 0" : "");
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&self->condition, ",%" PRId64, all[i].id);
    }
    buffer_printf(&self->condition, ")");
    if (filter_has(&self->filter, FILTER_RELEASE)) {
        targets_list(self->fleet, 0, &named); /* another release may be a device's step to it */
    }
    if (named.size != 0) {
        buffer_printf(&self->condition, " OR id IN ");
        ids_append(self->fleet, (const device_id *)named.data, named.size / sizeof(device_id),
                   &self->condition);
    }
    buffer_printf(&self->condition, ")");
    return true;
}

static void add_padded_id(device_search *self, char padding) {
    char digits[2 * PQB_DEVICE_ID_SIZE + 1] = "";
    device_id id;
    memset(digits, padding, sizeof digits - 1);
    memcpy(digits, self->folded, strlen(self->folded));
    (void)hex_parse(digits, id.bytes, sizeof id.bytes);
    db_append_bytes(self->fleet->db, id.bytes, sizeof id.bytes, &self->condition);
}

static void add_search(device_search *self) {
    const size_t length = strlen(self->folded);
    buffer_printf(&self->condition, " AND (");
    db_append_contains(self->fleet->db, "folded", "$2", &self->condition);
    if (length >= LEAST_ID_DIGITS && length <= 2 * sizeof(device_id) &&
        strspn(self->folded, "0123456789abcdef") == length) {
        buffer_printf(&self->condition, " OR id BETWEEN ");
        add_padded_id(self, '0');
        buffer_printf(&self->condition, " AND ");
        add_padded_id(self, 'f');
    }
    buffer_printf(&self->condition, ")");
}

static bool make_condition(device_search *self) {
    const device_filter *filter = &self->filter;
    buffer_extend(&self->condition, 0, 0);
    if (*self->folded != '\0') {
        add_search(self);
    }
    if (filter_has(filter, FILTER_BATTERY)) {
        buffer_printf(&self->condition, " AND band >= 0 AND band < %" PRId64,
                      filter->value[FILTER_BATTERY]);
    }
    return device_filter_check(filter, self->fleet) &&
           ((filter->given & ~(1U << FILTER_SEARCH | 1U << FILTER_BATTERY)) == 0 ||
            add_situations(self));
}

bool device_search_begin(device_search *self, fleet *in, const device_filter *filter) {
    *self = (device_search){.fleet = in, .filter = *filter, .folded = text_fold(filter->search)};
    return fleet_begin_reading(in) && db_end(in->db, make_condition(self));
}

void device_search_free(device_search *self) {
    buffer_free(&self->condition);
    buffer_free(&self->matches);
    text_free(&self->folded);
}

/* One reading of the narrow table. */
typedef struct {
    device_search *search;
    const fleet_release *release; /* the filter's, or NULL */
    size_t wanted;
    device_id id;
    int64_t situation;
    buffer candidates;
    json_t *items;
} round_of_search;

static bool loses_lot(const round_of_search *self) {
    const buffer *matches = &self->search->matches;
    const match *found = self->release == NULL
                             ? NULL
                             : bsearch(&(match){.id = self->situation}, matches->data,
                                       matches->size / sizeof(match), sizeof(match), by_id);
    return found != NULL && found->needs_lot && !release_draws(self->release, self->id.bytes) &&
           !release_names(self->search->fleet, self->release, self->id.bytes);
}

static void take_candidate(void *context) {
    round_of_search *self = context;
    if (self->candidates.size / sizeof self->id < self->wanted) {
        self->search->after = self->id;
        buffer_append(&self->candidates, &self->id, loses_lot(self) ? 0 : sizeof self->id);
    }
}

static bool take_device(void *context, planner *plan) {
    round_of_search *self = context;
    if (device_filter_passes(&self->search->filter, plan)) {
        json_array_append_new(self->items, device_json(plan));
    }
    return true;
}

static bool search_once(device_search *self, size_t wanted, int64_t rows_asked, json_t *items) {
    fleet *in = self->fleet;
    round_of_search round = {self, release_by_id(in, self->filter.value[FILTER_RELEASE]), wanted,
                             .items = items};
    const device_id after = self->after;
    const db_value values[] = {DB_BYTES(after.bytes), DB_TEXT(self->folded)};
    AUTO_TEXT sql = text_format(
        "SELECT id, situation FROM summaries WHERE id > $1%s ORDER BY id LIMIT %" PRId64,
        (const char *)self->condition.data, rows_asked);
    int64_t rows = 0;
    const bool done =
        DB_RUN(in->db, sql, .once = true, .in = values, .in_count = *self->folded != '\0' ? 2 : 1,
               DB_OUT(DB_TO_BYTES(round.id.bytes), DB_TO_NUMBER(round.situation)),
               .visit = take_candidate, .context = &round, .rows = &rows) &&
        devices_visit(in, (const device_id *)round.candidates.data,
                      round.candidates.size / sizeof(device_id), take_device, &round);
    self->ended =
        rows == 0 || (rows < rows_asked && memcmp(&self->after, &round.id, sizeof round.id) == 0);
    buffer_free(&round.candidates);
    return done;
}

bool device_search_next(device_search *self, size_t limit, json_t *items) {
    const size_t end = json_array_size(items) + limit;
    int64_t rows = (int64_t)limit;
    if (!fleet_begin_reading(self->fleet)) {
        return false;
    }
    bool done = true;
    while (done && !self->ended && json_array_size(items) < end) {
        done = search_once(self, end - json_array_size(items), rows, items);
        rows = 8 * rows < MOST_CANDIDATES ? 8 * rows : MOST_CANDIDATES;
    }
    return db_end(self->fleet->db, done);
}

json_t *fleet_device_page(fleet *self, const device_filter *filter, page_request page) {
    AUTO_DEVICE_SEARCH search = {0};
    AUTO_JSON items = json_array();
    int64_t limit = 0;
    const bool done =
        page_limit(page, &limit) && device_search_begin(&search, self, filter) &&
        (page.after == NULL || hex_parse(page.after, search.after.bytes, sizeof search.after) ||
         FAIL(ERROR_INPUT, "that is not the cursor of a page")) &&
        device_search_next(&search, (size_t)limit + 1, items);
    return done ? page_of(json_incref(items), limit, "id") : NULL;
}

static bool describe_in_full(void *context, planner *plan) {
    json_t **object = context;
    json_t *checks = json_array();
    const unsigned failed = device_failed_checks(plan->fleet, plan->device);
    for (unsigned bit = 1; bit <= failed; bit *= 2) {
        if ((failed & bit) != 0) {
            json_array_append_new(checks, json_pack("{ss ss}", "check", appraisal_reason(bit),
                                                    "explanation", appraisal_explanation(bit)));
        }
    }
    *object = device_json(plan);
    json_object_set_new(*object, "checks", checks);
    return true;
}

json_t *fleet_device_details(fleet *self, const device_ref *which) {
    json_t *object = NULL;
    device_id id;
    memcpy(id.bytes, which->id, sizeof id);
    if (!fleet_begin_reading(self)) {
        return NULL;
    }
    if (devices_visit(self, &id, 1, describe_in_full, (void *)&object) && object == NULL) {
        error_record(ERROR_INPUT, "%s: that device is not enrolled", which->name);
    }
    return end_reading(self, object);
}
