#include "host/fleet/revocation.h"

#include "host/fleet/history.h"

static bool mark(fleet *self, const device_ref *which, bool revoked) {
    fleet_device device;
    if (!device_get(self, which, &device)) {
        return false;
    }
    device.revoked = revoked;
    return device_update(self, &device) && (revoked || device_forget_clone(self, &device));
}

bool fleet_revoke(fleet *self, const revoke_request *request) {
    if (!fleet_begin_change(self)) {
        return false;
    }
    bool done = true;
    for (size_t i = 0; done && i < request->count; i++) {
        done = mark(self, &request->devices[i], !request->undo);
    }
    return fleet_end_change(self, done);
}
