/* PostgreSQL finds a chain by the table `pseudonyms`. In SQLite that would have a full check-in
 * write sixteen more pages, so there each server keeps an index in memory. It follows the table
 * `chain_moves`, which lists the latest changes in the order of their commits. */
#include "host/fleet/pseudonyms.h"

#include "lib/crypto/bytes.h"

_Static_assert(PQB_CHAIN_WINDOW == 8 && PQB_PSEUDONYM_SIZE == 16, "as in the statements");
#define NAMES(chain, first, count)                                                                 \
    { .bytes = (chain) + (first)*PQB_PSEUDONYM_SIZE, .size = (count)*PQB_PSEUDONYM_SIZE }
#define EACH_NAME(c)                                                                               \
    NAMES(c, 0, 1), NAMES(c, 1, 1), NAMES(c, 2, 1), NAMES(c, 3, 1), NAMES(c, 4, 1),                \
        NAMES(c, 5, 1), NAMES(c, 6, 1), NAMES(c, 7, 1)
#define CHAIN_OUT(c) DB_TO_BYTES((c)->device), DB_TO_BYTES((c)->bytes)

static bool indexes_in_memory(const fleet *self) {
    return db_has_one_writer(self->db);
}

typedef void index_change(pseudonym_index *self, const uint8_t name[PQB_PSEUDONYM_SIZE],
                          const uint8_t device[ID_PREFIX_SIZE]);

static void change_each(pseudonym_index *index, index_change *change, db_value device,
                        db_value names) {
    for (size_t at = 0; device.size == PQB_DEVICE_ID_SIZE && at + PQB_PSEUDONYM_SIZE <= names.size;
         at += PQB_PSEUDONYM_SIZE) {
        change(index, (const uint8_t *)names.bytes + at, device.bytes);
    }
}

static bool take_chain(void *index, const db_value *row) {
    change_each(index, pseudonym_index_add, row[0], row[1]);
    return true;
}

/* Until the first move there is no chain to look for. */
static bool load_index(fleet *self) {
    pseudonym_index *index = &self->pseudonyms;
    pseudonym_index_free(index);
    const bool done =
        DB_RUN(self->db,
               "SELECT number, substr(come, 1, 16) FROM chain_moves ORDER BY number DESC LIMIT 1",
               DB_OUT(DB_TO_NUMBER(index->move), DB_TO_BYTES(index->move_name))) &&
        (index->move == 0 ||
         DB_RUN(self->db,
                "SELECT id, substr(chain, 1, 128) FROM reports WHERE chain > zeroblob(255)",
                .out_count = 2, .take = take_chain, .context = index));
    if (!done) {
        pseudonym_index_free(index);
    }
    return done;
}

static bool take_move(void *context, const db_value *row) {
    pseudonym_index *index = context;
    if (row[3].size >= sizeof index->move_name) {
        change_each(index, pseudonym_index_remove, row[1], row[2]);
        change_each(index, pseudonym_index_add, row[1], row[3]);
        index->move = row[0].number;
        memcpy(index->move_name, row[3].bytes, sizeof index->move_name);
    }
    return true;
}

/* If the last move that it took is no longer there, it has fallen behind, or the database has been
 * restored. */
static bool follow_moves(fleet *self) {
    pseudonym_index *index = &self->pseudonyms;
    int64_t found = 0;
    return DB_RUN(self->db,
                  "SELECT 1 FROM chain_moves WHERE number = $1 AND substr(come, 1, 16) = $2",
                  DB_IN(DB_NUMBER(index->move), DB_BYTES(index->move_name)), .rows = &found) &&
           (found == 0
                ? load_index(self)
                : DB_RUN(self->db, "SELECT * FROM chain_moves WHERE number > $1 ORDER BY number",
                         DB_IN(DB_NUMBER(index->move)), .out_count = 4, .take = take_move,
                         .context = index));
}

bool pseudonyms_refresh(fleet *self) {
    return db_get_life(self->db, &self->life) && (!indexes_in_memory(self) || follow_moves(self));
}

bool pseudonyms_find(fleet *self, const uint8_t name[PQB_PSEUDONYM_SIZE], stored_chain *chain) {
    const db_value wanted = {.bytes = name, .size = PQB_PSEUDONYM_SIZE};
    if (!indexes_in_memory(self)) {
        return DB_RUN(
            self->db,
            "SELECT id, chain FROM pseudonyms JOIN reports ON id = device WHERE name = $1",
            DB_IN(wanted), DB_OUT(CHAIN_OUT(chain)), .rows = &chain->found);
    }
    uint8_t last[PQB_DEVICE_ID_SIZE];
    memset(last, 0xFF, sizeof last);
    chain->found = 0;
    return !pseudonym_index_find(&self->pseudonyms, name, last) ||
           DB_RUN(
               self->db,
               "SELECT id, chain FROM reports WHERE id BETWEEN $2 AND $3 AND instr(chain, $1) > 0",
               DB_IN(wanted, {.bytes = last, .size = ID_PREFIX_SIZE}, DB_BYTES(last)),
               DB_OUT(CHAIN_OUT(chain)), .rows = &chain->found);
}

static bool move_in_table(fleet *self, const fleet_device *device, size_t gone, size_t come) {
    const uint8_t *old = device->stored.chain;
    const uint8_t *next = device->report.chain;
    if (come == PQB_CHAIN_WINDOW) {
        return (gone == 0 ||
                DB_RUN(self->db,
                       "DELETE FROM pseudonyms WHERE name IN ($1, $2, $3, $4, $5, $6, $7, $8)",
                       DB_IN(EACH_NAME(old)))) &&
               DB_RUN(self->db,
                      "INSERT INTO pseudonyms VALUES ($2, $1), ($3, $1), ($4, $1), ($5, $1), "
                      "($6, $1), ($7, $1), ($8, $1), ($9, $1)",
                      DB_IN(DB_BYTES(device->id), EACH_NAME(next)));
    }
    bool done = true;
    for (size_t i = 0; done && i < come; i++) {
        done = DB_RUN(self->db, "UPDATE pseudonyms SET name = $2 WHERE name = $1",
                      DB_IN(NAMES(old, i, 1), NAMES(next, PQB_CHAIN_WINDOW - come + i, 1)));
    }
    return done;
}

bool pseudonyms_move(fleet *self, const fleet_device *device, size_t spent) {
    const size_t gone = pqb_all(device->stored.chain, 0, STORED_CHAIN_SIZE) ? 0 : spent;
    return !indexes_in_memory(self)
               ? move_in_table(self, device, gone, spent)
               : DB_RUN(self->db,
                        "INSERT INTO chain_moves (device, gone, come) VALUES ($1, $2, $3)",
                        DB_IN(DB_BYTES(device->id), NAMES(device->stored.chain, 0, gone),
                              NAMES(device->report.chain, PQB_CHAIN_WINDOW - spent, spent)));
}

bool pseudonyms_tidy(fleet *self) {
    return !indexes_in_memory(self) ||
           DB_RUN(
               self->db,
               "DELETE FROM chain_moves WHERE number <= (SELECT max(number) FROM chain_moves) - $1",
               DB_IN(DB_NUMBER(CHAIN_MOVES_KEPT)));
}
