#include "host/fleet/rules.h"

#include <stdlib.h>

#include "host/fleet/catalogue.h"
#include "host/fleet/columns.h"
#include "lib/crypto/bytes.h"

const rollout_rules default_rules = {.halt_after = 3,
                                     .halt_share = 10 * ONE_PERCENT,
                                     .stage_wait = DAY,
                                     .stage_success = 80 * ONE_PERCENT};

#define RULES_COLUMNS                                                                              \
    "created, vulnerable, halted, resumes, halt_after, halt_share, stage_wait, stage_success, "    \
    "stage_began, stages, tags"
#define RULES_VALUES "$2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12"
#define RULES_FIELDS(number, bytes, r)                                                             \
    number((r).created), number((r).vulnerable), number((r).halted), number((r).resumes),          \
        number((r).halt_after), number((r).halt_share), number((r).stage_wait),                    \
        number((r).stage_success), number((r).stage_began)

typedef struct {
    fleet *fleet;
    int64_t release;
    rollout_rules rules;
    uint8_t stages[MAX_STAGES * sizeof(uint32_t)]; /* little-endian */
} rules_row;

static void set_rules(fleet *self, int64_t id, const rollout_rules *rules) {
    const fleet_release *release = release_by_id(self, id);
    if (release != NULL) {
        self->releases[release - self->releases].rules = *rules;
    }
}

static void take_rules(void *context) {
    rules_row *row = context;
    for (size_t i = 0; i < MAX_STAGES; i++) {
        row->rules.stages[i] = pqb_load_le32(row->stages + i * sizeof(uint32_t));
    }
    set_rules(row->fleet, row->release, &row->rules);
    set_rules(row->fleet, -row->release, &row->rules);
}

bool rules_load(fleet *self) {
    rules_row row = {.fleet = self};
    release_target target = {0};
    buffer_free(&self->targets);
    return DB_RUN(self->db,
                  "SELECT release_id, " RULES_COLUMNS ", (SELECT count(*) FROM targets t WHERE "
                  "t.release_id = r.release_id) FROM rollouts r",
                  DB_OUT(DB_TO_NUMBER(row.release), AS_OUT(RULES_FIELDS, row.rules),
                         DB_TO_BYTES(row.stages), DB_TO_TEXT(row.rules.tags),
                         DB_TO_NUMBER(row.rules.names_devices)),
                  .visit = take_rules, .context = &row) &&
           DB_RUN(self->db, "SELECT device, release_id FROM targets ORDER BY device, release_id",
                  DB_OUT(DB_TO_BYTES(target.device), DB_TO_NUMBER(target.release)),
                  DB_COLLECT(target, &self->targets));
}

bool rules_save(fleet *self, const fleet_release *release) {
    uint8_t stages[MAX_STAGES * sizeof(uint32_t)];
    for (size_t i = 0; i < MAX_STAGES; i++) {
        pqb_store_le32(stages + i * sizeof(uint32_t), (uint32_t)release->rules.stages[i]);
    }
    return DB_RUN(self->db,
                  "INSERT INTO rollouts VALUES ($1, " RULES_VALUES ", $13, $13, $13) ON CONFLICT "
                  "(release_id) DO UPDATE SET (" RULES_COLUMNS ") = (" RULES_VALUES ")",
                  DB_IN(DB_NUMBER(release->id), AS_IN(RULES_FIELDS, release->rules),
                        DB_BYTES(stages), DB_TEXT(release->rules.tags), DB_TEXT("")));
}

bool targets_save(fleet *self, int64_t release, const device_ref *devices, size_t count) {
    bool done =
        DB_RUN(self->db, "DELETE FROM targets WHERE release_id = $1", DB_IN(DB_NUMBER(release)));
    for (size_t i = 0; done && i < count; i++) {
        fleet_device device;
        done = device_get(self, &devices[i], &device) &&
               DB_RUN(self->db, "INSERT INTO targets VALUES ($1, $2) ON CONFLICT DO NOTHING",
                      DB_IN(DB_NUMBER(release), DB_BYTES(device.id)));
    }
    return done;
}

static int by_device(const void *a, const void *b) {
    const release_target *first = a;
    const release_target *second = b;
    const int order = memcmp(first->device, second->device, sizeof first->device);
    return order != 0 ? order
                      : (first->release > second->release) - (first->release < second->release);
}

bool release_names(const fleet *self, const fleet_release *release,
                   const uint8_t id[PQB_DEVICE_ID_SIZE]) {
    if (release->rules.names_devices == 0 || self->targets.size == 0) {
        return false;
    }
    release_target wanted = {.release = llabs(release->id)};
    memcpy(wanted.device, id, sizeof wanted.device);
    return bsearch(&wanted, self->targets.data, self->targets.size / sizeof wanted, sizeof wanted,
                   by_device) != NULL;
}

void targets_list(const fleet *self, int64_t release, buffer *ids) {
    const release_target *all = (const release_target *)self->targets.data;
    for (size_t i = 0; i < self->targets.size / sizeof *all; i++) {
        const bool is_first =
            i == 0 || memcmp(all[i].device, all[i - 1].device, sizeof all->device) != 0;
        if (release == 0 ? is_first : all[i].release == release) {
            buffer_append(ids, all[i].device, sizeof all->device);
        }
    }
}

int64_t rules_next_stage(const fleet_release *release) {
    for (size_t i = 0; i < MAX_STAGES; i++) {
        if (release->rules.stages[i] > release->share) {
            return release->rules.stages[i];
        }
    }
    return 0;
}

bool release_texts_read(fleet *self, int64_t release, release_texts *texts) {
    *texts = (release_texts){0};
    return DB_RUN(
        self->db, "SELECT author, halted_by, notes FROM rollouts WHERE release_id = $1",
        DB_IN(DB_NUMBER(release)),
        DB_OUT(DB_TO_TEXT(texts->author), DB_TO_TEXT(texts->halted_by), DB_TO_TEXT(texts->notes)));
}

bool release_texts_save(fleet *self, int64_t release, const release_texts *texts) {
    return DB_RUN(
        self->db,
        "UPDATE rollouts SET author = $2, halted_by = $3, notes = $4 WHERE release_id = $1",
        DB_IN(DB_NUMBER(release), DB_TEXT(texts->author), DB_TEXT(texts->halted_by),
              DB_TEXT(texts->notes)));
}
