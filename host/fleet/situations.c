#include "host/fleet/situations.h"

#include "host/fleet/columns.h"
#include "host/fleet/counts.h"
#include "host/fleet/rejections.h"

enum {
    LOADED_AT_A_TIME = 256
};

static bool visit_some(fleet *self, const device_id *ids, size_t count, plan_visit *visit,
                       void *context) {
    AUTO_BUFFER devices = {0};
    AUTO_BUFFER rejected = {0};
    buffer_extend(&devices, 0, count * sizeof(fleet_device)); /* so that it need not grow */
    buffer_extend(&rejected, 0, 0);
    devices.size = 0;
    bool done =
        devices_load(self, ids, count, &devices) && rejections_load(self, ids, count, &rejected);
    const rejection *next = (const rejection *)rejected.data;
    const rejection *end = next + rejected.size / sizeof *next;
    for (size_t i = 0; done && i < devices.size / sizeof(fleet_device); i++) {
        const fleet_device *device = (const fleet_device *)devices.data + i;
        rejections own = {next, 0};
        for (; next != end && memcmp(next->device, device->id, sizeof device->id) <= 0; next++) {
            own.count++;
        }
        planner plan = planner_for(self, device, own);
        done = visit(context, &plan);
    }
    return done;
}

bool devices_visit(fleet *self, const device_id *ids, size_t count, plan_visit *visit,
                   void *context) {
    bool done = true;
    for (size_t at = 0; done && at < count; at += LOADED_AT_A_TIME) {
        done = visit_some(self, ids + at,
                          count - at < LOADED_AT_A_TIME ? count - at : LOADED_AT_A_TIME, visit,
                          context);
    }
    return done;
}

bool situations_list(fleet *self, buffer *situations) {
    _Static_assert(COUNT_SITUATION == 0, "as in the query");
    situation each = {0};
    return DB_RUN(
        self->db,
        "SELECT (SELECT id FROM summaries WHERE situation = subject "
        "ORDER BY situation, id LIMIT 1), subject, CAST(sum(amount) AS BIGINT) "
        "FROM counts WHERE kind = 0 GROUP BY subject HAVING sum(amount) > 0 ORDER BY 1",
        DB_OUT(DB_TO_BYTES(each.example.bytes), DB_TO_NUMBER(each.id), DB_TO_NUMBER(each.devices)),
        DB_COLLECT(each, situations));
}

typedef struct {
    const situation *next;
    situation_visitor visitor;
} walk;

static bool visit_example(void *context, planner *plan) {
    walk *self = context;
    const situation *which = self->next++;
    return (memcmp(which->example.bytes, plan->device->id, PQB_DEVICE_ID_SIZE) == 0 ||
            FAIL(ERROR_UNAVAILABLE, "%s: it is damaged: a device lacks a record",
                 db_name(plan->fleet->db))) &&
           self->visitor.visit(self->visitor.context, plan, which);
}

bool situations_visit_listed(fleet *self, const buffer *situations, situation_visitor visitor) {
    const situation *all = (const situation *)situations->data;
    const size_t count = situations->size / sizeof *all;
    AUTO_BUFFER ids = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_append(&ids, &all[i].example, sizeof all->example);
    }
    return devices_visit(self, (const device_id *)ids.data, count, visit_example,
                         &(walk){all, visitor});
}

bool situations_visit(fleet *self, situation_visitor visitor) {
    AUTO_BUFFER situations = {0};
    return situations_list(self, &situations) &&
           situations_visit_listed(self, &situations, visitor);
}
