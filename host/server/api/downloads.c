#include "host/server/api/downloads.h"

#include <string.h>

#include "host/base/json.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/describe.h"
#include "host/fleet/patch_store.h"

static json_t *download_json(const energy_profile *profile, const char *kind,
                             const fleet_release *base, int64_t size) {
    const radio_traffic traffic = {.received = (uint64_t)size};
    return json_pack(
        "{ss so? so? sI sf}", "kind", kind, "from", base != NULL ? json_integer(base->id) : NULL,
        "version", base != NULL ? json_version(base->holds.version) : NULL, "size",
        (json_int_t)size, "radio_mj", profile_estimate_radio(profile, traffic).millijoules);
}

static int64_t number_of(const json_t *release, const char *key) {
    return json_integer_value(json_object_get(release, key));
}

bool downloads_add(fleet *from, const energy_profile *profile, json_t *release) {
    const fleet_release *stored = release_by_id(from, number_of(release, "release"));
    AUTO_BUFFER list = {0};
    if (stored != NULL && !patches_on_offer(from, stored, &list)) {
        return false;
    }
    const stored_patch *patches = (const stored_patch *)list.data;
    json_t *downloads = json_array();
    for (size_t i = 0; i < list.size / sizeof *patches; i++) {
        const fleet_release *base = release_by_id(from, patches[i].base);
        json_array_append_new(downloads,
                              download_json(profile, base != NULL ? "patch" : "compressed", base,
                                            patch_fetched_size(&patches[i].entry)));
    }
    json_array_append_new(downloads,
                          download_json(profile, "whole", NULL, number_of(release, "blob_size")));
    json_object_set_new(release, "downloads", downloads);
    json_object_set_new(release, "profile", json_text(basename(profile->name)));
    return true;
}
