/* Fills a database for the benchmark of scale:
 *
 *   scale_fill DB DEVICES FOLDER NEWCOMERS
 *
 * Some devices go through the fleet's own calls, and SQL copies them. FOLDER gets the identities of
 * devices that are yet to be enrolled. Each release has the bytes of ./old.img. */
#include <openssl/rand.h>
#include <stdlib.h>

#include "host/base/file.h"
#include "host/fleet/counts.h"
#include "host/fleet/enrolment.h"
#include "host/fleet/rejections.h"
#include "host/fleet/rules.h"
#include "host/fleet/summaries.h"
#include "lib/crypto/bytes.h"
#include "tests/fleet/mock_device.h"

enum {
    RELEASES = 1000,
    MODELS = 2000,
    COMMON_MODELS =
        200, /* nine tenths of the copies are of these, which run the last ten releases */
};

static software software_of(uint32_t release) {
    software runs = {
        .image = {[4] = 1}, .bundle = {1}, .version = release, .counter = 1, .rank = 1};
    pqb_store_le32(runs.image, release * 2654435761U);
    return runs;
}

/* The last three are on offer to a part of the fleet. */
static bool add_releases(fleet *self) {
    AUTO_BUFFER file = {0};
    bool done = file_read("old.img", CONTAINER_MAX_FILE, &file);
    for (uint32_t id = 1; done && id <= RELEASES; id++) {
        fleet_release release = {.id = id,
                                 .holds = {.version = id, .counter = 1},
                                 .share = id + 3 > RELEASES ? 30 * ONE_PERCENT : WHOLE_SHARE,
                                 .rules = default_rules};
        release.rules.halt_after = 0;
        memcpy(release.holds.image, software_of(id).image, DIGEST_SIZE);
        memcpy(release.label, release.holds.image, sizeof release.label);
        done = release_insert(self, &release, span_of(&file));
    }
    return done;
}

static bool make_up(device_identity *identity) {
    uint8_t digest[DIGEST_SIZE] = {0};
    const bool made = RAND_bytes(identity->public_key, IDENTITY_KEY_SIZE) == 1 &&
                      hash_bytes("SHA256", identity->public_key, IDENTITY_KEY_SIZE, digest);
    memcpy(identity->id, digest, sizeof identity->id);
    return made;
}

static bool give_a_past(fleet *self, uint32_t model, fleet_device *device) {
    const uint32_t release = RELEASES - (model < COMMON_MODELS ? model % 10 : model % RELEASES);
    device_report *report = &device->report;
    pqb_claims claims = {.rejection = {.reason = PQB_ERR_TRIAL_FAULT, .reverted = 1}};
    memcpy(claims.rejection.label, software_of(RELEASES).image, PQB_LABEL_SIZE);
    snprintf(device->tags, sizeof device->tags, "site-%u", model % 23);
    if (!report_lock(self, device)) {
        return false;
    }
    report->seen = fleet_now(self);
    report->runs = software_of(release);
    report->battery = model % 11 * PQB_BATTERY_BAND;
    report->faults = model == MODELS - 1 ? CRASH_LOOP : 0;
    report->threat = model % 97 == 0;
    return (model % 51 != 1 || rejection_record(self, device, &claims)) &&
           report_save(self, device) && summary_save_labels(self, device);
}

static bool add_models(fleet *self, applicant *each) {
    AUTO_APPLICANTS list = {0};
    bool done = true;
    for (uint32_t i = 0; done && i < MODELS; i++) {
        done = make_up(&each->identity) && applicants_add(&list, each);
    }
    done =
        done && fleet_enroll(self, &(enroll_request){.list = &list}, &(enroll_result){0}) &&
        db_script(self->db, "CREATE TEMP TABLE models (number BIGINT PRIMARY KEY, model BYTEA)") &&
        db_begin(self->db, DB_EXCLUSIVE);
    for (uint32_t i = 0; done && i < MODELS; i++) {
        fleet_device device;
        done = applicants_get(&list, i, each) &&
               device_find(self, each->identity.id, &device, each->identity.public_key, &done) &&
               give_a_past(self, i, &device) &&
               DB_RUN(self->db, "INSERT INTO models VALUES ($1, $2)",
                      DB_IN(DB_NUMBER(i), DB_BYTES(device.id)));
    }
    return db_end(self->db, done);
}

/* `key` is the table's first column, and `rest` what the others are set to; NULL copies them. */
static bool copy_rows(db *in, const char *table, const char *key, const char *rest) {
    AUTO_BUFFER columns = {0};
    AUTO_TEXT list = text_format(
        db_has_one_writer(in)
            ? "SELECT CAST(group_concat('t.' || name) AS BLOB) FROM pragma_table_info('%s') WHERE "
              "cid > 0"
            : "SELECT string_agg('t.' || attname, ',' ORDER BY attnum) FROM pg_attribute "
              "WHERE attrelid = '%s'::regclass AND attnum > 1",
        table);
    if (!DB_RUN(in, list, .once = true, DB_OUT(DB_TO_BUFFER(columns)))) {
        return false;
    }
    AUTO_TEXT sql =
        text_format("INSERT INTO %s SELECT c.id, %s FROM copies c CROSS JOIN %s t "
                    "WHERE t.%s = c.model",
                    table, rest != NULL ? rest : (const char *)columns.data, table, key);
    return db_script(in, sql);
}

static bool add_copies(db *in, long count) {
    const bool is_sqlite = db_has_one_writer(in);
    AUTO_TEXT copies = text_format(
        "CREATE TEMP TABLE copies AS WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 "
        "FROM up WHERE n < %ld) SELECT %s AS id, %s AS name, model FROM up JOIN models ON number = "
        "CASE WHEN n %% 10 = 0 THEN n / 10 %% %d ELSE n / 10 %% %d END ORDER BY 1",
        count, is_sqlite ? "randomblob(16)" : "decode(md5('' || n), 'hex')",
        is_sqlite ? "CAST('sensor-' || n AS BLOB)" : "convert_to('sensor-' || n, 'UTF8')", MODELS,
        COMMON_MODELS);
    return db_script(in, is_sqlite ? "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; "
                                     "PRAGMA cache_size = -300000"
                                   : "SET synchronous_commit = off; SET work_mem = '256MB'") &&
           db_script(in, copies) && copy_rows(in, "devices", "id", NULL) &&
           copy_rows(in, "reports", "id", NULL) && copy_rows(in, "rejections", "device", NULL) &&
           copy_rows(in, "summaries", "id", "t.situation, t.band, c.name, c.name, t.tags") &&
           db_script(in, "DELETE FROM counts WHERE kind < 2;"
                         "INSERT INTO counts SELECT 0, situation, 0, 0, count(*) FROM summaries "
                         "GROUP BY situation;"
                         "INSERT INTO counts SELECT 1, band, 0, 0, count(*) FROM summaries "
                         "WHERE band >= 0 GROUP BY band") &&
           /* a server on SQLite indexes these when it starts */
           (!is_sqlite ||
            db_script(in, "UPDATE reports SET chain = randomblob(255);"
                          "INSERT INTO chain_moves VALUES (1, x'', x'', randomblob(16))")) &&
           /* as PostgreSQL soon would by itself */
           (is_sqlite || db_script(in, "VACUUM ANALYZE summaries, counts, rejections")) &&
           db_script(in, is_sqlite ? "PRAGMA journal_mode = WAL" : "ANALYZE devices, reports");
}

static bool write_newcomers(const char *parent, long count, device_identity *identity) {
    bool done = true;
    for (long i = 0; done && i < count; i++) {
        AUTO_TEXT folder = text_format("%s/%ld", parent, i);
        done = file_exists(folder) ||
               (make_up(identity) && folder_make(folder) && identity_write(folder, identity));
    }
    return done;
}

/* Mock device 0 is enrolled too, to check in meanwhile. */
static bool fill(char **argv) {
    AUTO_FLEET self = {0};
    AUTO_MOCK_DEVICE caller = {0};
    if (!mock_device_init(&caller, 0) || !fleet_open(&self, argv[1], DB_CREATE)) {
        return false;
    }
    applicant each = {.identity = caller.identity, .factory = software_of(1)};
    return fleet_enroll(&self, &(enroll_request){.applicants = &each, .count = 1},
                        &(enroll_result){0}) &&
           fleet_begin_change(&self) && fleet_end_change(&self, add_releases(&self)) &&
           add_models(&self, &each) &&
           add_copies(self.db, strtol(argv[2], NULL, 10) - MODELS - 1) &&
           write_newcomers(argv[3], strtol(argv[4], NULL, 10), &each.identity);
}

int main(int argc, char **argv) {
    if (argc != 5 || !fill(argv)) {
        fprintf(stderr, "scale_fill DB DEVICES FOLDER NEWCOMERS: %s\n", error_message());
        return 1;
    }
    return 0;
}
