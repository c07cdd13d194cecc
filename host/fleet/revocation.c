#include "host/fleet/revocation.h"

#include "host/fleet/batches.h"
#include "host/fleet/history.h"

static bool mark(fleet *self, void *context, size_t index) {
    const revoke_request *request = context;
    fleet_device device;
    if (!device_get(self, &request->devices[index], &device)) {
        return false;
    }
    AUTO_TEXT id = text_hex(device.id, sizeof device.id);
    device.revoked = !request->undo;
    return device_update(self, &device) && (!request->undo || device_forget_clone(self, &device)) &&
           audit_record(self, &(audit_entry){.action = request->undo ? "restore" : "revoke",
                                             .subject = id,
                                             .detail = device.name});
}

bool fleet_revoke(fleet *self, const revoke_request *request) {
    revoke_request work = *request;
    int64_t touched = 0;
    for (size_t i = 0; i < request->count; i++) {
        fleet_device device;
        if (!device_get(self, &request->devices[i], &device)) {
            return false;
        }
        touched += request->undo ? device.revoked || (device.report.failed & 1 << CHECK_CLONE) != 0
                                 : !device.revoked;
    }
    if (request->touched != NULL) {
        *request->touched = touched;
    }
    return request->dry_run ||
           fleet_in_batches(self,
                            &(batched_change){.count = work.count, .step = mark, .context = &work});
}
