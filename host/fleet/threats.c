#include "host/fleet/threats.h"

#include "host/fleet/columns.h"
#include "host/image/product_class.h"

#define ORDER_FIELDS(number, bytes, o)                                                             \
    number((o).scope), bytes((o).subject), number((o).level), number((o).revision)

/* A mistyped name, or one without its vendor, is a valid class too. */
static bool check_class(fleet *self, const uint8_t wanted[PQB_CLASS_SIZE]) {
    uint8_t each[PQB_CLASS_SIZE];
    AUTO_BUFFER classes = {0};
    AUTO_BUFFER names = {0};
    if (!DB_RUN(self->db, "SELECT DISTINCT class FROM devices ORDER BY class",
                DB_OUT(DB_TO_BYTES(each)), DB_COLLECT(each, &classes))) {
        return false;
    }
    for (size_t at = 0; at < classes.size; at += sizeof each) {
        if (memcmp(classes.data + at, wanted, sizeof each) == 0) {
            return true;
        }
        buffer_printf(&names, "%s%s", at != 0 ? ", " : "", class_name(classes.data + at).text);
    }
    return FAIL(ERROR_INPUT,
                "%s: no device has the class %s, which a name gives only with the right vendor; "
                "the devices' classes are: %s",
                db_name(self->db), class_name(wanted).text,
                names.size != 0 ? (const char *)names.data : "none");
}

static bool apply(fleet *self, const threat_request *request) {
    threat_order order = {
        .scope = request->scope, .level = request->level, .revision = self->revision};
    if (request->scope == SCOPE_DEVICE) {
        fleet_device device;
        if (!device_get(self, &request->device, &device)) {
            return false;
        }
        memcpy(order.subject, device.id, sizeof device.id);
    } else if (request->scope == SCOPE_CLASS) {
        if (!request->clear && !check_class(self, request->product_class)) {
            return false;
        }
        memcpy(order.subject, request->product_class, PQB_CLASS_SIZE);
    }
    return DB_RUN(self->db, "DELETE FROM threats WHERE scope = $1 AND subject = $2",
                  DB_IN(DB_NUMBER(order.scope), DB_BYTES(order.subject))) &&
           (request->clear || DB_RUN(self->db, "INSERT INTO threats VALUES ($1, $2, $3, $4)",
                                     DB_IN(AS_IN(ORDER_FIELDS, order))));
}

bool fleet_set_threat(fleet *self, const threat_request *request) {
    if (request->scope > SCOPE_FLEET || request->level > PQB_THREAT_HIGH) {
        return FAIL(ERROR_INPUT, "there is no such scope or threat level");
    }
    return fleet_begin_change(self) && fleet_end_change(self, apply(self, request));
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

/* A raise on the device, or a level that the server did not cause, is an alarm. Only an order given
 * after the alarm was seen lowers it, so a standing `low` erases nothing. */
uint8_t threat_decide(const fleet *self, const threat_order *order, uint32_t stored, bool raised,
                      device_report *report) {
    if ((raised || stored > report->stored_threat) && self->revision > report->alarm) {
        report->alarm = self->revision;
    }
    const bool may_lower = report->failed == 0 && order->revision > report->alarm;
    if (may_lower || (stored == PQB_THREAT_LOW && !raised)) {
        report->alarm = 0;
    }
    const bool applies = order->revision != 0 && (may_lower || order->level > stored);
    report->stored_threat = applies ? order->level : stored;
    return report->stored_threat != stored ? (uint8_t)report->stored_threat : PQB_THREAT_UNCHANGED;
}

bool threats_list(fleet *self, buffer *orders) {
    threat_order order = {0};
    return DB_RUN(self->db, "SELECT * FROM threats ORDER BY scope DESC, subject",
                  DB_OUT(AS_OUT(ORDER_FIELDS, order)), DB_COLLECT(order, orders));
}
