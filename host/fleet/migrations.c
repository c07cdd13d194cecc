/* The schema's history. A new database runs all of it, and an older one what it lacks.
 *
 * To change the schema, add a function to the end of the list. One that a release has shipped never
 * changes. Each uses only its own SQL, since the rest of host/fleet assumes the latest schema.
 * It drops any table that it is to make, which `pg_restore --clean` of an older dump leaves behind.
 */
#include <openssl/rand.h>

#include "host/fleet/backfill.h"
#include "host/fleet/fleet.h"
#include "host/fleet/schema.h"
#include "host/image/keys/key.h"

#define NUMBER " BIGINT NOT NULL"
#define BYTES " BYTEA NOT NULL"
#define SOFTWARE                                                                                   \
    "image" BYTES ", bundle" BYTES ", version" NUMBER ", counter" NUMBER ", rank" NUMBER

/* Reports are apart from devices, so that a check-in does not rewrite a public key. */
static bool create_fleet(db *into) {
    /* clang-format off */
    static const char tables[] =
        "CREATE TABLE pqboot (schema_version" NUMBER ", revision" NUMBER ", secret" BYTES ");"
        "CREATE TABLE devices (id" BYTES " PRIMARY KEY, class" BYTES ", factory_class" BYTES ", "
            "board" BYTES ", layout" BYTES ", handoff" NUMBER ", " SOFTWARE ", "
            "revoked" NUMBER ", public_key" BYTES ");"
        "CREATE TABLE reports (id" BYTES " PRIMARY KEY, seen" NUMBER ", failed" NUMBER ", " SOFTWARE ", "
            "floor" NUMBER ", trial" NUMBER ", last_failure" NUMBER ", mode" NUMBER ", "
            "battery" NUMBER ", threat" NUMBER ", stored_threat" NUMBER ", alarm" NUMBER ", "
            "offered" NUMBER ", rejected" NUMBER ", token" BYTES ", barrier" NUMBER ");"
        "CREATE TABLE releases (id" NUMBER " PRIMARY KEY, " SOFTWARE ", bundle_counter" NUMBER ", "
            "signed_class" BYTES ", bundle_class" BYTES ", class" BYTES ", percent" NUMBER ", "
            "state" NUMBER ", size" NUMBER ", digest" BYTES ", content_key" BYTES ", "
            "label" BYTES ");"
        "CREATE TABLE chunks (release_id" NUMBER ", number" NUMBER ", bytes" BYTES ", "
            "PRIMARY KEY (release_id, number));"
        "CREATE TABLE rejections (device" BYTES ", release_id" NUMBER ", reverted" NUMBER ", "
            "reason" NUMBER ", PRIMARY KEY (device, release_id));"
        "CREATE TABLE threats (scope" NUMBER ", subject" BYTES ", level" NUMBER ", "
            "revision" NUMBER ", PRIMARY KEY (scope, subject));"
        "CREATE TABLE spent_nonces (made" NUMBER ", nonce" BYTES ", PRIMARY KEY (made, nonce));";
    /* clang-format on */
    uint8_t secret[FLEET_SECRET_SIZE];
    const bool done =
        (RAND_priv_bytes(secret, sizeof secret) == 1 || openssl_fail("get random bytes")) &&
        db_script(into, tables) &&
        DB_RUN(into, "INSERT INTO pqboot VALUES (1, 1, $1)", DB_IN(DB_BYTES(secret)));
    OPENSSL_cleanse(secret, sizeof secret);
    return done;
}

/* Servers record their keys and any damage, and the fleet plans each device's path. */
static bool upgrade_to_2(db *into) {
    return db_script(into,
                     "DROP TABLE IF EXISTS server_keys; CREATE TABLE server_keys (server" BYTES
                     ", digest" BYTES ", seen" NUMBER ", PRIMARY KEY (server, digest))") &&
           db_add_number(into, "releases", "damaged") && add_planning_records(into) &&
           db_add_number(into, "releases", "checksum") &&
           db_add_number(into, "devices", "development");
}

/* The descriptions of boards that pqboot does not ship. */
static bool add_boards(db *into) {
    return db_script(into, "DROP TABLE IF EXISTS boards; CREATE TABLE boards (digest" BYTES
                           " PRIMARY KEY, description" BYTES ")");
}

/* The API's tokens, and the events that wait for the webhook. */
static bool add_tokens_and_events(db *into) {
    /* clang-format off */
    return db_script(into,
        "DROP TABLE IF EXISTS tokens; DROP TABLE IF EXISTS events;"
        "CREATE TABLE tokens (hash" BYTES " PRIMARY KEY, name" BYTES " UNIQUE, role" NUMBER ", "
            "created" NUMBER ");"
        "CREATE TABLE events (id" BYTES " PRIMARY KEY, kind" NUMBER ", created" NUMBER ", "
            "due" NUMBER ", attempts" NUMBER ", body" BYTES ");"
        "CREATE INDEX events_in_order ON events (kind, due);"
        "CREATE INDEX events_by_age ON events (created)");
    /* clang-format on */
}

/* Each device's chain for short check-ins, and the pseudonyms by which it is found. */
static bool add_chains(db *into) {
    /* SQLite would otherwise keep each table in two trees. */
    const char *by_key = db_has_one_writer(into) ? " WITHOUT ROWID" : "";
    /* clang-format off */
    AUTO_TEXT tables = text_format(
        "DROP TABLE IF EXISTS chains; DROP TABLE IF EXISTS pseudonyms;"
        "CREATE TABLE chains (id" BYTES " PRIMARY KEY, names" BYTES ", wrapped" BYTES ")%s;"
        "CREATE TABLE pseudonyms (name" BYTES " PRIMARY KEY, device" BYTES ")%s", by_key, by_key);
    /* clang-format on */
    return db_script(into, tables);
}

/* A release that is already stored gets its patches when it is next released. */
static bool add_patches(db *into) {
    return db_script(into, "DROP TABLE IF EXISTS patches; CREATE TABLE patches (release_id" NUMBER
                           ", base" NUMBER ", id" BYTES ", size" NUMBER ", base_mark" NUMBER
                           ", bytes" BYTES ", PRIMARY KEY (release_id, base))");
}

/* Releases get shares in millionths, and rules that halt them at 3 devices and a tenth. */
static bool add_rollout_rules(db *into) {
    /* clang-format off */
    static const char tables[] =
        "DROP TABLE IF EXISTS rollouts; DROP TABLE IF EXISTS targets; DROP TABLE IF EXISTS audit;"
        "DROP TABLE IF EXISTS settings;"
        "ALTER TABLE releases RENAME COLUMN percent TO share;"
        "UPDATE releases SET share = share * 10000;"
        "CREATE TABLE rollouts (release_id" NUMBER " PRIMARY KEY, created" NUMBER ", "
            "vulnerable" NUMBER ", halted" NUMBER ", resumes" NUMBER ", halt_after" NUMBER ", "
            "halt_share" NUMBER ", stage_wait" NUMBER ", stage_success" NUMBER ", "
            "stage_began" NUMBER ", stages" BYTES ", tags" BYTES ", author" BYTES ", "
            "halted_by" BYTES ", notes" BYTES ");"
        "CREATE TABLE targets (release_id" NUMBER ", device" BYTES ", "
            "PRIMARY KEY (release_id, device));"
        "CREATE TABLE audit (number" NUMBER " PRIMARY KEY, happened" NUMBER ", actor" BYTES ", "
            "action" BYTES ", subject" BYTES ", detail" BYTES ");"
        "CREATE TABLE settings (history_days" NUMBER ", silence_factor" NUMBER ", "
            "silence_least" NUMBER ", served_since" NUMBER ", served_until" NUMBER ");"
        "INSERT INTO settings VALUES (90, 5, 3600, 0, 0)";
    /* clang-format on */
    const uint8_t no_stages[32] = {0};
    return db_script(into, tables) &&
           DB_RUN(into,
                  "INSERT INTO rollouts SELECT id, 0, 0, 0, 0, 3, 100000, 86400, 800000, 0, $1, "
                  "$2, $2, $2, $2 FROM releases WHERE id > 0",
                  DB_IN(DB_BYTES(no_stages), DB_TEXT("")));
}

/* What is counted and remembered of each device. summaries_fill works out the situations. */
static bool add_device_records(db *into) {
    /* clang-format off */
    static const char tables[] =
        "DROP TABLE IF EXISTS summaries; DROP TABLE IF EXISTS counts; DROP TABLE IF EXISTS attempts;"
        "DROP TABLE IF EXISTS history;"
        "CREATE TABLE summaries (id" BYTES " PRIMARY KEY, situation" NUMBER ", band" NUMBER ", "
            "folded" BYTES ", name" BYTES ", tags" BYTES ");"
        "CREATE INDEX summaries_by_situation ON summaries (situation, id);"
        "CREATE INDEX summaries_by_name ON summaries (folded);"
        "CREATE INDEX summaries_to_search ON summaries (id, situation, band, folded);"
        "CREATE TABLE counts (kind" NUMBER ", subject" NUMBER ", reason" NUMBER ", "
            "resumes" NUMBER ", amount" NUMBER ");"
        "CREATE INDEX counts_in_order ON counts (kind, subject, reason, resumes);"
        "INSERT INTO counts SELECT 2, abs(release_id), 0, 0, sum(failures) FROM rejections "
            "GROUP BY abs(release_id);"
        "CREATE INDEX rejections_by_release ON rejections (release_id, device);"
        "CREATE TABLE attempts (device" BYTES ", release_id" NUMBER ", outcome" NUMBER ", "
            "reason" NUMBER ", resumes" NUMBER ", since" NUMBER ", "
            "PRIMARY KEY (device, release_id));"
        "CREATE TABLE history (device" BYTES ", number" NUMBER ", happened" NUMBER ", "
            "event" NUMBER ", version" NUMBER ", release_id" NUMBER ", value" NUMBER ", "
            "PRIMARY KEY (device, number));"
        "CREATE INDEX history_by_age ON history (happened)";
    /* clang-format on */
    static const char *const columns[] = {"faults",   "fault_cause", "fault_address", "usual_gap",
                                          "observed", "silent",      "noted_battery", "ratchet"};
    bool done = db_script(into, tables) &&
                DB_RUN(into, "INSERT INTO summaries SELECT id, 0, -1, $1, $1, $1 FROM devices",
                       DB_IN(DB_TEXT("")));
    for (size_t i = 0; done && i < sizeof columns / sizeof columns[0]; i++) {
        done = db_add_number(into, "reports", columns[i]);
    }
    return done && db_script(into, "UPDATE reports SET noted_battery = battery");
}

static bool add_rollouts(db *into) {
    return add_rollout_rules(into) && add_device_records(into);
}

/* SQLite keeps a table in two trees, unless it is told not to. */
static bool drop_row_numbers(db *into) {
    /* clang-format off */
    return db_script(into,
        "ALTER TABLE spent_nonces RENAME TO old;"
        "CREATE TABLE spent_nonces (made" NUMBER ", nonce" BYTES ", PRIMARY KEY (made, nonce)) "
            "WITHOUT ROWID;"
        "INSERT INTO spent_nonces SELECT * FROM old; DROP TABLE old;"
        "ALTER TABLE summaries RENAME TO old;"
        "CREATE TABLE summaries (id" BYTES " PRIMARY KEY, situation" NUMBER ", band" NUMBER ", "
            "folded" BYTES ", name" BYTES ", tags" BYTES ") WITHOUT ROWID;"
        "INSERT INTO summaries SELECT * FROM old ORDER BY id; DROP TABLE old;"
        "CREATE INDEX summaries_by_situation ON summaries (situation, id);"
        "CREATE INDEX summaries_by_name ON summaries (folded)");
    /* clang-format on */
}

/* So that a check-in touches fewer pages, its chain joins its report, and SQLite leaves the
 * pseudonyms to its servers. Like any upgrade, this ends every chain. */
static bool pack_checkins(db *into) {
    return db_script(into,
                     "DROP TABLE chains; DELETE FROM pseudonyms; DROP TABLE IF EXISTS chain_moves;"
                     "CREATE TABLE chain_moves (number INTEGER PRIMARY KEY, device" BYTES
                     ", gone" BYTES ", come" BYTES ")") &&
           db_add_bytes(into, "reports", "chain", 255) &&
           (!db_has_one_writer(into) || drop_row_numbers(into));
}

const migration migrations[] = {
    create_fleet, upgrade_to_2, add_boards,   add_tokens_and_events,
    add_chains,   add_patches,  add_rollouts, pack_checkins,
};
const int64_t schema_latest = sizeof migrations / sizeof migrations[0];
