#include "host/fleet/audit.h"

#include "host/base/json.h"
#include "host/provision/json_file.h"

const char *fleet_actor(const fleet *self) {
    return self->actor != NULL ? self->actor : "unknown";
}

bool audit_record(fleet *self, const audit_entry *entry) {
    const char *actor = entry->actor != NULL ? entry->actor : fleet_actor(self);
    const char *detail = entry->detail != NULL ? entry->detail : "";
    return DB_RUN(self->db,
                  "INSERT INTO audit SELECT coalesce(max(number), 0) + 1, $1, $2, $3, $4, $5 "
                  "FROM audit",
                  DB_IN(DB_NUMBER(fleet_now(self)), DB_TEXT(actor), DB_TEXT(entry->action),
                        DB_TEXT(entry->subject), DB_TEXT(detail)));
}

bool audit_lock(fleet *self) {
    return DB_RUN(self->db, "UPDATE pqboot SET revision = revision");
}

static json_t *text_in(const db_value *value) {
    AUTO_TEXT text =
        text_format("%.*s", (int)value->size, value->size != 0 ? (const char *)value->bytes : "");
    return json_text(text);
}

static bool take_entry(void *items, const db_value *row) {
    json_array_append_new(items,
                          json_pack("{sI so so so so so}", "number", (json_int_t)row[0].number,
                                    "time", json_time(row[1].number), "actor", text_in(&row[2]),
                                    "action", text_in(&row[3]), "subject", text_in(&row[4]),
                                    "detail", text_in(&row[5])));
    return true;
}

json_t *fleet_audit_page(fleet *self, page_request page) {
    AUTO_JSON items = json_array();
    int64_t limit = 0;
    int64_t below = 0;
    return page_bounds(page, &limit, &below) &&
                   DB_RUN(self->db,
                          "SELECT * FROM audit WHERE number < $1 ORDER BY number DESC LIMIT $2",
                          DB_IN(DB_NUMBER(below), DB_NUMBER(limit + 1)), .out_count = 6,
                          .take = take_entry, .context = items)
               ? page_of(json_incref(items), limit, "number")
               : NULL;
}
