/* Copies either kind of database into a scratch one. */
#include <string.h>

#include "host/fleet/db_backend.h"

typedef struct {
    db *into;
    int64_t columns;
    char name[64];
    char *select;
    char *insert;
} table;

static bool take_table(void *context, const db_value *row) {
    table *next = (table *)buffer_extend(context, 0, sizeof *next);
    memcpy(next->name, row[0].bytes, row[0].size < sizeof next->name ? row[0].size : 0);
    next->columns = row[1].number;
    return true;
}

static bool take_row(void *context, const db_value *row) {
    const table *self = context;
    return DB_RUN(self->into, self->insert, .in = row, .in_count = (size_t)self->columns);
}

static bool copy_table(db *from, db *into, table *self) {
    AUTO_TEXT empty = text_format("DELETE FROM %s", self->name);
    AUTO_BUFFER values = {0};
    for (int i = 1; i <= self->columns; i++) {
        buffer_printf(&values, "%s$%d", i == 1 ? "" : ", ", i);
    }
    self->into = into;
    self->select = text_format("SELECT * FROM %s", self->name);
    self->insert = text_format("INSERT INTO %s VALUES (%s)", self->name, values.data);
    return db_script(into, empty) && DB_RUN(from, self->select, .out_count = (size_t)self->columns,
                                            .take = take_row, .context = self);
}

bool db_copy(db *from, db *scratch) {
    AUTO_BUFFER list = {0};
    bool done = DB_RUN(scratch,
                       "SELECT CAST(t.name AS BLOB), count(*) FROM sqlite_master t, "
                       "pragma_table_info(t.name) WHERE t.type = 'table' GROUP BY t.name",
                       .out_count = 2, .take = take_table, .context = &list);
    table *tables = (table *)list.data;
    const size_t count = list.size / sizeof *tables;
    for (size_t i = 0; done && i < count; i++) {
        done = copy_table(from, scratch, &tables[i]);
    }
    for (size_t i = 0; i < count; i++) {
        db_disown(from, tables[i].select);
        db_disown(scratch, tables[i].insert);
        text_free(&tables[i].select);
        text_free(&tables[i].insert);
    }
    return done;
}
