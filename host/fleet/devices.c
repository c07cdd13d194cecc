/* The tables of devices, their reports and their nonces. */
#include <string.h>

#include "host/fleet/columns.h"

#define FIRST_COLUMNS "first_image, first_content, " KEYS_COLUMNS
#define FIRST_FIELDS(number, bytes, f)                                                             \
    bytes((f).image), bytes((f).content), KEYS_FIELDS(number, bytes, (f).keys)
#define DEVICE_COLUMNS(table)                                                                      \
    table "id, class, factory_class, board, layout, handoff, " SOFTWARE_COLUMNS(                   \
        table) ", revoked, " FIRST_COLUMNS ", development"
#define DEVICE_FIELDS(number, bytes, d)                                                            \
    bytes((d).id), bytes((d).product_class), bytes((d).factory_class), bytes((d).board),           \
        bytes((d).layout), number((d).handoff), SOFTWARE_FIELDS(number, bytes, (d).factory),       \
        number((d).revoked), FIRST_FIELDS(number, bytes, (d).first), number((d).development)

/* clang-format off */
#define REPORT_COLUMNS(table) \
    "seen, failed, " SOFTWARE_COLUMNS(table) ", floor, trial, last_failure, mode, battery, " \
    "threat, stored_threat, alarm, offered, rejected, token, barrier, peak_rank, " \
    "peak_counter, peak_ed25519_key, peak_mldsa_keys, latest_token, latest_arrived, fell_to"
#define REPORT_VALUES \
    "$2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, " \
    "$21, $22, $23, $24, $25, $26, $27"
#define BOTH_COLUMNS DEVICE_COLUMNS("d.") ", " REPORT_COLUMNS("r.")
#define BOTH_TABLES "devices d JOIN reports r ON r.id = d.id"
/* clang-format on */
#define REPORT_FIELDS(number, bytes, r)                                                            \
    number((r).seen), number((r).failed), SOFTWARE_FIELDS(number, bytes, (r).runs),                \
        number((r).floor), number((r).trial), number((r).last_failure), number((r).mode),          \
        number((r).battery), number((r).threat), number((r).stored_threat), number((r).alarm),     \
        number((r).offered), number((r).rejected), bytes((r).token), number((r).barrier),          \
        number((r).peak.rank), number((r).peak.counter), IMAGE_KEYS_FIELDS(bytes, (r).peak.keys),  \
        bytes((r).trail.latest), number((r).trail.arrived), bytes((r).trail.fell_to)

bool device_insert(fleet *self, const fleet_device *device, const uint8_t key[IDENTITY_KEY_SIZE]) {
    return DB_RUN(
               self->db,
               "INSERT INTO devices (" DEVICE_COLUMNS(
                   "") ", public_key) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, "
                       "$13, $14, $15, $16, $17, $18, $19, $20)",
               DB_IN(AS_IN(DEVICE_FIELDS, *device), {.bytes = key, .size = IDENTITY_KEY_SIZE})) &&
           DB_RUN(self->db, "INSERT INTO reports VALUES ($1, " REPORT_VALUES ")",
                  DB_IN(DB_BYTES(device->id), AS_IN(REPORT_FIELDS, device->report)));
}

bool device_update(fleet *self, const fleet_device *device) {
    return DB_RUN(
        self->db,
        "UPDATE devices SET (class, revoked, " SOFTWARE_COLUMNS(
            "") ", " FIRST_COLUMNS
                ", development) = ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15) "
                "WHERE id = $1",
        DB_IN(DB_BYTES(device->id), DB_BYTES(device->product_class), DB_NUMBER(device->revoked),
              AS_IN(SOFTWARE_FIELDS, device->factory), AS_IN(FIRST_FIELDS, device->first),
              DB_NUMBER(device->development)));
}

/* SQLite has no SELECT FOR UPDATE. */
bool report_lock(fleet *self, fleet_device *device) {
    return DB_RUN(self->db,
                  "UPDATE reports SET seen = seen WHERE id = $1 RETURNING " REPORT_COLUMNS(""),
                  DB_IN(DB_BYTES(device->id)), DB_OUT(AS_OUT(REPORT_FIELDS, device->report)));
}

bool report_save(fleet *self, const fleet_device *device) {
    return DB_RUN(self->db,
                  "UPDATE reports SET (" REPORT_COLUMNS("") ") = (" REPORT_VALUES ") WHERE id = $1",
                  DB_IN(DB_BYTES(device->id), AS_IN(REPORT_FIELDS, device->report)));
}

bool barriers_pull_back(fleet *self, int64_t now) {
    return DB_RUN(self->db, "UPDATE reports SET barrier = $1 WHERE barrier > $1 + $2",
                  DB_IN(DB_NUMBER(now + CLOCK_TOLERANCE), DB_NUMBER(CLOCK_TOLERANCE)));
}

bool device_find(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE], fleet_device *device,
                 uint8_t key[IDENTITY_KEY_SIZE], bool *found) {
    int64_t rows = 0;
    const bool done =
        DB_RUN(self->db, "SELECT " BOTH_COLUMNS ", public_key FROM " BOTH_TABLES " WHERE d.id = $1",
               DB_IN({.bytes = id, .size = PQB_DEVICE_ID_SIZE}),
               DB_OUT(AS_OUT(DEVICE_FIELDS, *device), AS_OUT(REPORT_FIELDS, device->report),
                      {key, IDENTITY_KEY_SIZE}),
               .rows = &rows);
    *found = done && rows != 0;
    return done;
}

bool device_get(fleet *self, const device_ref *which, fleet_device *device) {
    uint8_t key[IDENTITY_KEY_SIZE];
    bool found = false;
    return device_find(self, which->id, device, key, &found) &&
           (found || FAIL(ERROR_INPUT, "%s: that device is not enrolled", which->name));
}

bool devices_list(fleet *self, buffer *devices) {
    fleet_device device = {0};
    return DB_RUN(self->db, "SELECT " BOTH_COLUMNS " FROM " BOTH_TABLES " ORDER BY d.id",
                  DB_OUT(AS_OUT(DEVICE_FIELDS, device), AS_OUT(REPORT_FIELDS, device.report)),
                  DB_COLLECT(device, devices));
}

bool nonce_spend(fleet *self, const uint8_t nonce[PQB_CHECKIN_NONCE_SIZE], int64_t made,
                 bool *fresh) {
    int64_t rows = 0;
    const bool done = DB_RUN(
        self->db, "INSERT INTO spent_nonces VALUES ($1, $2) ON CONFLICT DO NOTHING",
        DB_IN(DB_NUMBER(made), {.bytes = nonce, .size = PQB_CHECKIN_NONCE_SIZE}), .rows = &rows);
    *fresh = done && rows == 1;
    return done;
}

bool nonces_forget_before(fleet *self, int64_t made) {
    return DB_RUN(self->db, "DELETE FROM spent_nonces WHERE made < $1", DB_IN(DB_NUMBER(made)));
}
