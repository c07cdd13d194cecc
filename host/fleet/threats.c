/* The table of operators' threat levels. */
#include "host/fleet/columns.h"

#define ORDER_FIELDS(number, bytes, o)                                                             \
    number((o).scope), bytes((o).subject), number((o).level), number((o).revision)

bool threat_set(fleet *self, const threat_order *order) {
    return threat_clear(self, order) &&
           DB_RUN(self->db, "INSERT INTO threats VALUES ($1, $2, $3, $4)",
                  DB_IN(AS_IN(ORDER_FIELDS, *order)));
}

bool threat_clear(fleet *self, const threat_order *order) {
    return DB_RUN(self->db, "DELETE FROM threats WHERE scope = $1 AND subject = $2",
                  DB_IN(DB_NUMBER(order->scope), DB_BYTES(order->subject)));
}

bool threat_for(fleet *self, const fleet_device *device, threat_order *order) {
    _Static_assert(SCOPE_DEVICE == 0 && SCOPE_CLASS == 1 && SCOPE_FLEET == 2, "as in the query");
    *order = (threat_order){0};
    return DB_RUN(self->db,
                  "SELECT * FROM threats WHERE scope = 0 AND subject = $1 UNION ALL "
                  "SELECT * FROM threats WHERE scope = 1 AND subject = $2 UNION ALL "
                  "SELECT * FROM threats WHERE scope = 2 ORDER BY scope LIMIT 1",
                  DB_IN(DB_BYTES(device->id), DB_BYTES(device->product_class)),
                  DB_OUT(AS_OUT(ORDER_FIELDS, *order)));
}

bool threats_list(fleet *self, buffer *orders) {
    threat_order order = {0};
    return DB_RUN(self->db, "SELECT * FROM threats ORDER BY scope DESC, subject",
                  DB_OUT(AS_OUT(ORDER_FIELDS, order)), DB_COLLECT(order, orders));
}
