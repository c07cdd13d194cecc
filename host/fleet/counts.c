#include "host/fleet/counts.h"

#include "host/fleet/columns.h"

#define KEY_COLUMNS "kind, subject, reason, resumes"
#define KEY_FIELDS(number, bytes, k)                                                               \
    number((k).kind), number((k).subject), number((k).reason), number((k).resumes)
#define SELECT_TOTALS(condition)                                                                   \
    "SELECT " KEY_COLUMNS ", CAST(sum(amount) AS BIGINT) FROM counts WHERE " condition             \
    " GROUP BY " KEY_COLUMNS " HAVING sum(amount) != 0 ORDER BY " KEY_COLUMNS

_Static_assert(COUNT_BATTERY == 1 && COUNT_REJECTIONS == 2 && COUNT_SILENT == 7,
               "as in the queries");

bool count_add(fleet *self, count_key key, int64_t amount) {
    return amount == 0 || DB_RUN(self->db, "INSERT INTO counts VALUES ($1, $2, $3, $4, $5)",
                                 DB_IN(AS_IN(KEY_FIELDS, key), DB_NUMBER(amount)));
}

bool counts_of_batteries(fleet *self, buffer *totals) {
    count_total each = {0};
    return DB_RUN(self->db, SELECT_TOTALS("kind = 1"),
                  DB_OUT(AS_OUT(KEY_FIELDS, each.key), DB_TO_NUMBER(each.amount)),
                  DB_COLLECT(each, totals));
}

bool counts_of_release(fleet *self, int64_t release, buffer *totals) {
    count_total each = {0};
    return DB_RUN(self->db, SELECT_TOTALS("kind IN (2, 3, 4, 5, 6, 7) AND subject = $1"),
                  DB_IN(DB_NUMBER(release)),
                  DB_OUT(AS_OUT(KEY_FIELDS, each.key), DB_TO_NUMBER(each.amount)),
                  DB_COLLECT(each, totals));
}

static bool list_scattered(fleet *self, buffer *keys) {
    count_key key = {0};
    return DB_RUN(self->db,
                  "SELECT " KEY_COLUMNS " FROM counts GROUP BY " KEY_COLUMNS
                  " HAVING count(*) > 1 ORDER BY count(*) DESC LIMIT 500",
                  DB_OUT(AS_OUT(KEY_FIELDS, key)), DB_COLLECT(key, keys));
}

bool counts_are_scattered(fleet *self, bool *scattered) {
    AUTO_BUFFER keys = {0};
    const bool done = list_scattered(self, &keys);
    *scattered = keys.size != 0;
    return done;
}

static bool add_up(void *context, const db_value *row) {
    *(int64_t *)context += row->number;
    return true;
}

/* It sums the rows that it deletes, so none that is added meanwhile is lost. */
static bool gather(fleet *self, count_key key) {
    int64_t sum = 0;
    return DB_RUN(self->db,
                  "DELETE FROM counts WHERE (" KEY_COLUMNS ") = ($1, $2, $3, $4) RETURNING amount",
                  DB_IN(AS_IN(KEY_FIELDS, key)), .out_count = 1, .take = add_up, .context = &sum) &&
           count_add(self, key, sum);
}

bool counts_gather(fleet *self) {
    AUTO_BUFFER keys = {0};
    bool done = list_scattered(self, &keys);
    for (size_t i = 0; done && i < keys.size / sizeof(count_key); i++) {
        done = gather(self, ((const count_key *)keys.data)[i]);
    }
    return done;
}
