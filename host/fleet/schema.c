/* The tables, and opening a fleet. */
#include <inttypes.h>
#include <openssl/rand.h>

#include "host/fleet/fleet.h"
#include "host/keys/key.h"

enum {
    SCHEMA_VERSION = 1
};

#define NUMBER " BIGINT NOT NULL"
#define BYTES " BYTEA NOT NULL"
#define SOFTWARE                                                                                   \
    "image" BYTES ", bundle" BYTES ", version" NUMBER ", counter" NUMBER ", rank" NUMBER

/* Reports are apart from devices, so that a check-in does not rewrite a public key. */
/* clang-format off */
static const char *const tables[] = {
    ("CREATE TABLE pqboot (schema_version" NUMBER ", revision" NUMBER ", secret" BYTES ")"),
    ("CREATE TABLE devices (id" BYTES " PRIMARY KEY, class" BYTES ", factory_class" BYTES ", "
        "board" BYTES ", layout" BYTES ", handoff" NUMBER ", " SOFTWARE ", "
        "revoked" NUMBER ", public_key" BYTES ")"),
    ("CREATE TABLE reports (id" BYTES " PRIMARY KEY, seen" NUMBER ", failed" NUMBER ", " SOFTWARE ", "
        "floor" NUMBER ", trial" NUMBER ", last_failure" NUMBER ", mode" NUMBER ", "
        "battery" NUMBER ", threat" NUMBER ", stored_threat" NUMBER ", alarm" NUMBER ", "
        "offered" NUMBER ", rejected" NUMBER ", token" BYTES ", barrier" NUMBER ")"),
    ("CREATE TABLE releases (id" NUMBER " PRIMARY KEY, " SOFTWARE ", bundle_counter" NUMBER ", "
        "signed_class" BYTES ", bundle_class" BYTES ", class" BYTES ", percent" NUMBER ", "
        "state" NUMBER ", size" NUMBER ", digest" BYTES ", content_key" BYTES ", "
        "label" BYTES ")"),
    ("CREATE TABLE chunks (release_id" NUMBER ", number" NUMBER ", bytes" BYTES ", "
        "PRIMARY KEY (release_id, number))"),
    ("CREATE TABLE rejections (device" BYTES ", release_id" NUMBER ", reverted" NUMBER ", "
        "reason" NUMBER ", PRIMARY KEY (device, release_id))"),
    ("CREATE TABLE threats (scope" NUMBER ", subject" BYTES ", level" NUMBER ", "
        "revision" NUMBER ", PRIMARY KEY (scope, subject))"),
    ("CREATE TABLE spent_nonces (made" NUMBER ", nonce" BYTES ", PRIMARY KEY (made, nonce))"),
};
/* clang-format on */

static bool create_tables(fleet *self) {
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) {
        if (!DB_RUN(self->db, tables[i])) {
            return false;
        }
    }
    if (RAND_priv_bytes(self->secret, sizeof self->secret) != 1) {
        return openssl_fail("get random bytes");
    }
    return DB_RUN(self->db, "INSERT INTO pqboot VALUES ($1, 1, $2)",
                  DB_IN(DB_NUMBER(SCHEMA_VERSION), DB_BYTES(self->secret)));
}

/* Another process may be doing the same, so this looks again under the lock. */
static bool create(fleet *self) {
    int64_t all = 0;
    int64_t ours = 0;
    return db_share(self->db) && db_begin(self->db, DB_EXCLUSIVE) &&
           db_end(self->db,
                  db_count_tables(self->db, &all, &ours) && (ours != 0 || create_tables(self)));
}

static bool find_tables(fleet *self, db_use use) {
    int64_t all = 0;
    int64_t ours = 0;
    if (!db_count_tables(self->db, &all, &ours)) {
        return false;
    }
    if (ours != 0) {
        return true;
    }
    if (all != 0) {
        return FAIL(STATUS_USAGE, "%s: it holds the tables of something other than a fleet",
                    db_name(self->db));
    }
    return use != DB_EXISTING
               ? create(self)
               : FAIL(STATUS_USAGE, "%s: it holds no fleet; 'pqboot enroll' starts one",
                      db_name(self->db));
}

static bool check_version(fleet *self) {
    int64_t version = 0;
    if (!DB_RUN(self->db, "SELECT schema_version FROM pqboot", DB_OUT(DB_TO_NUMBER(version)))) {
        return false;
    }
    return version == SCHEMA_VERSION ||
           FAIL(STATUS_USAGE, "%s: its schema has version %" PRId64 ", and this pqboot reads %d",
                db_name(self->db), version, SCHEMA_VERSION);
}

bool fleet_open(fleet *self, const char *location, db_use use) {
    self->db = db_open(location, use);
    return self->db != NULL && find_tables(self, use) && check_version(self) &&
           db_share(self->db) &&
           DB_RUN(self->db, "SELECT secret FROM pqboot", DB_OUT(DB_TO_BYTES(self->secret))) &&
           fleet_refresh(self);
}

void fleet_close(fleet *self) {
    db_close(&self->db);
    buffer_free(&self->memory);
    OPENSSL_cleanse(self, sizeof *self);
}

bool fleet_begin_change(fleet *self) {
    return db_begin(self->db, DB_EXCLUSIVE) &&
           ((DB_RUN(self->db, "UPDATE pqboot SET revision = revision + 1") &&
             fleet_refresh(self)) ||
            db_end(self->db, false));
}
