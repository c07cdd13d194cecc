#include "host/fleet/labels.h"

#include <inttypes.h>
#include <stdio.h>

#include "host/base/decode.h"
#include "host/fleet/batches.h"
#include "host/fleet/summaries.h"
#include "host/fleet/tags.h"

static bool relabel(const label_change *change, fleet_device *device) {
    if (change->name != NULL) {
        AUTO_TEXT typed = text_format("%s", change->name);
        const char *name = text_trim(typed);
        if (!text_check("a name", name, sizeof device->name, "")) {
            return false;
        }
        snprintf(device->name, sizeof device->name, "%s", name);
    }
    memset(device->tags, 0, change->clears_tags ? sizeof device->tags : 0);
    return tags_remove(device->tags, change->remove) && tags_add(device->tags, change->add);
}

static bool try_change(fleet *self, const label_change *change, fleet_device *device,
                       bool *differs) {
    if (!device_get(self, &change->device, device)) {
        return false;
    }
    const fleet_device before = *device;
    const bool done = relabel(change, device) || error_prefix(change->device.name);
    *differs = strcmp(before.name, device->name) != 0 || strcmp(before.tags, device->tags) != 0;
    return done;
}

/* Each has its own entry in the log, which can then say what the device was called at any time. */
static bool apply(fleet *self, void *context, size_t index) {
    const label_change *change = &((const label_request *)context)->changes[index];
    fleet_device device;
    bool differs = false;
    if (!try_change(self, change, &device, &differs) || !differs) {
        return error_recorded() == ERROR_NONE;
    }
    AUTO_TEXT id = text_hex(device.id, sizeof device.id);
    AUTO_TEXT detail =
        text_format("name: %s; tags: %s", *device.name != '\0' ? device.name : "none",
                    *device.tags != '\0' ? device.tags : "none");
    return report_lock(self, &device) && summary_save_labels(self, &device) &&
           audit_record(self, &(audit_entry){.action = "label", .subject = id, .detail = detail});
}

bool fleet_label(fleet *self, const label_request *request, int64_t *touched) {
    *touched = 0;
    for (size_t i = 0; i < request->count; i++) {
        fleet_device device;
        bool differs = false;
        if (!try_change(self, &request->changes[i], &device, &differs)) {
            return false;
        }
        *touched += differs;
    }
    label_request work = *request;
    return request->dry_run || *touched == 0 ||
           fleet_in_batches(
               self, &(batched_change){.count = request->count, .step = apply, .context = &work});
}

bool device_named(fleet *self, const char *name, device_ref *device, bool *found) {
    AUTO_TEXT folded = text_fold(name);
    int64_t rows = 0;
    device->name = name;
    const bool done =
        *name == '\0' ||
        DB_RUN(self->db, "SELECT id FROM summaries WHERE folded = $1 LIMIT 2",
               DB_IN(DB_TEXT(folded)), DB_OUT(DB_TO_BYTES(device->id)), .rows = &rows);
    *found = rows == 1;
    return done && (rows < 2 ||
                    FAIL(ERROR_INPUT, "%s: several devices have that name, so give an id", name));
}
