#include "host/fleet/threats.h"

#include <stdlib.h>

#include "host/base/names.h"
#include "host/fleet/audit.h"
#include "host/fleet/columns.h"
#include "host/fleet/situations.h"
#include "host/image/product_class.h"

#define ORDER_FIELDS(number, bytes, o)                                                             \
    number((o).scope), bytes((o).subject), number((o).level), number((o).revision)

/* What a level would meet. */
typedef struct {
    const threat_request *request;
    buffer classes; /* each one that a device has */
    int64_t devices;
} survey;

static bool is_listed(const buffer *classes, const uint8_t wanted[PQB_CLASS_SIZE]) {
    for (size_t at = 0; at < classes->size; at += PQB_CLASS_SIZE) {
        if (memcmp(classes->data + at, wanted, PQB_CLASS_SIZE) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether the request's scope would decide for the device, if that had no level of its own. */
static bool decides_for(const survey *self, const planner *plan) {
    const fleet_device *device = plan->device;
    const threat_order *orders = (const threat_order *)plan->fleet->threats.data;
    if (self->request->scope == SCOPE_CLASS) {
        return !device->revoked &&
               memcmp(device->product_class, self->request->product_class, PQB_CLASS_SIZE) == 0;
    }
    for (size_t i = 0;
         i < plan->fleet->threats.size / sizeof *orders && orders[i].scope != SCOPE_DEVICE; i++) {
        if (orders[i].scope == SCOPE_CLASS &&
            memcmp(orders[i].subject, device->product_class, PQB_CLASS_SIZE) == 0) {
            return false;
        }
    }
    return !device->revoked;
}

static bool count_situation(void *context, planner *plan, const situation *which) {
    survey *self = context;
    const uint8_t *class = plan->device->product_class;
    buffer_append(&self->classes, class, is_listed(&self->classes, class) ? 0 : PQB_CLASS_SIZE);
    self->devices += decides_for(self, plan) ? which->devices : 0;
    return true;
}

static bool leave_out(void *context, planner *plan) {
    survey *self = context;
    self->devices -= decides_for(self, plan);
    return true;
}

static bool take_survey(fleet *from, survey *self) {
    AUTO_BUFFER ids = {0};
    const threat_order *orders = (const threat_order *)from->threats.data;
    for (size_t i = 0; i < from->threats.size / sizeof *orders; i++) {
        buffer_append(&ids, orders[i].subject,
                      orders[i].scope == SCOPE_DEVICE ? sizeof(device_id) : 0);
    }
    return situations_visit(from, (situation_visitor){count_situation, self}) &&
           devices_visit(from, (const device_id *)ids.data, ids.size / sizeof(device_id), leave_out,
                         self);
}

/* A mistyped name, or one without its vendor, is a valid class too. */
static bool check_class(fleet *self, const buffer *classes, const uint8_t wanted[PQB_CLASS_SIZE]) {
    AUTO_BUFFER names = {0};
    for (size_t at = 0; at < classes->size; at += PQB_CLASS_SIZE) {
        buffer_printf(&names, "%s%s", at != 0 ? ", " : "", class_name(classes->data + at).text);
    }
    return is_listed(classes, wanted) ||
           FAIL(ERROR_INPUT,
                "%s: no device has the class %s, which a name gives only with the right vendor; "
                "the devices' classes are: %s",
                db_name(self->db), class_name(wanted).text,
                names.size != 0 ? (const char *)names.data : "none");
}

static bool check(fleet *self, const threat_request *request, int64_t *touched) {
    fleet_device device;
    if (request->scope == SCOPE_DEVICE) {
        *touched = 1;
        return device_get(self, &request->device, &device);
    }
    survey found = {.request = request};
    const bool done = fleet_begin_reading(self) && db_end(self->db, take_survey(self, &found)) &&
                      (request->scope != SCOPE_CLASS || request->clear ||
                       check_class(self, &found.classes, request->product_class));
    *touched = found.devices;
    buffer_free(&found.classes);
    return done;
}

static bool apply(fleet *self, const threat_request *request) {
    threat_order order = {
        .scope = request->scope, .level = request->level, .revision = self->revision};
    AUTO_TEXT subject = NULL;
    if (request->scope == SCOPE_DEVICE) {
        memcpy(order.subject, request->device.id, sizeof order.subject);
        subject = text_hex(order.subject, sizeof order.subject);
    } else if (request->scope == SCOPE_CLASS) {
        memcpy(order.subject, request->product_class, PQB_CLASS_SIZE);
        subject = text_format("class %s", class_name(order.subject).text);
    }
    const audit_entry entry = {.action = "threat",
                               .subject = subject != NULL ? subject : "the fleet",
                               .detail = request->clear ? "cleared" : threat_name(request->level)};
    return DB_RUN(self->db, "DELETE FROM threats WHERE scope = $1 AND subject = $2",
                  DB_IN(DB_NUMBER(order.scope), DB_BYTES(order.subject))) &&
           (request->clear || DB_RUN(self->db, "INSERT INTO threats VALUES ($1, $2, $3, $4)",
                                     DB_IN(AS_IN(ORDER_FIELDS, order)))) &&
           audit_record(self, &entry) && threats_load(self);
}

bool fleet_set_threat(fleet *self, const threat_request *request) {
    int64_t touched = 0;
    if (request->scope > SCOPE_FLEET || request->level > PQB_THREAT_HIGH) {
        return FAIL(ERROR_INPUT, "there is no such scope or threat level");
    }
    return check(self, request, request->touched != NULL ? request->touched : &touched) &&
           (request->dry_run ||
            (fleet_begin_change(self) && fleet_end_change(self, apply(self, request))));
}

bool threats_load(fleet *self) {
    buffer loaded = {0};
    const bool done = threats_list(self, &loaded);
    buffer_free(done ? &self->threats : &loaded);
    self->threats = done ? loaded : self->threats;
    return done;
}

/* As threats_list orders them. */
static int compare_orders(const void *a, const void *b) {
    const threat_order *first = a;
    const threat_order *second = b;
    return first->scope != second->scope
               ? (first->scope < second->scope ? 1 : -1)
               : memcmp(first->subject, second->subject, sizeof first->subject);
}

threat_order threat_for(const fleet *self, const fleet_device *device) {
    threat_order wanted[] = {
        {.scope = SCOPE_DEVICE}, {.scope = SCOPE_CLASS}, {.scope = SCOPE_FLEET}};
    memcpy(wanted[SCOPE_DEVICE].subject, device->id, sizeof device->id);
    memcpy(wanted[SCOPE_CLASS].subject, device->product_class, sizeof device->product_class);
    const size_t count = self->threats.size / sizeof(threat_order);
    for (size_t scope = SCOPE_DEVICE; count != 0 && scope <= SCOPE_FLEET; scope++) {
        const threat_order *found =
            bsearch(&wanted[scope], self->threats.data, count, sizeof *found, compare_orders);
        if (found != NULL) {
            return *found;
        }
    }
    return (threat_order){0};
}

/* A raise on the device, or a level that the server did not cause, is an alarm. Only an order given
 * after the alarm was seen lowers it, so a standing `low` erases nothing. Nor does one that came
 * while the fleet was being loaded, and so is later than its revision. */
uint8_t threat_decide(const fleet *self, fleet_device *device, uint32_t stored, bool raised) {
    device_report *report = &device->report;
    const threat_order order = threat_for(self, device);
    const int64_t latest = order.revision > self->revision ? order.revision : self->revision;
    if ((raised || stored > report->stored_threat) && latest > report->alarm) {
        report->alarm = latest;
    }
    const bool may_lower = report->failed == 0 && order.revision > report->alarm;
    if (may_lower || (stored == PQB_THREAT_LOW && !raised)) {
        report->alarm = 0;
    }
    const bool applies = order.revision != 0 && (may_lower || order.level > stored);
    report->stored_threat = applies ? order.level : stored;
    return report->stored_threat != stored ? (uint8_t)report->stored_threat : PQB_THREAT_UNCHANGED;
}

bool threats_list(fleet *self, buffer *orders) {
    threat_order order = {0};
    return DB_RUN(self->db, "SELECT * FROM threats ORDER BY scope DESC, subject",
                  DB_OUT(AS_OUT(ORDER_FIELDS, order)), DB_COLLECT(order, orders));
}
