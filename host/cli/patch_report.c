#include "host/cli/patch_report.h"

#include <inttypes.h>
#include <stdio.h>

#include "host/cli/output.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/describe.h"
#include "host/fleet/patch_store.h"

void patch_show_progress(const fleet_release *base, size_t number, size_t count) {
    AUTO_TEXT title = base != NULL ? release_title(base) : NULL;
    output_text("[%zu/%zu] %s%s\n", number, count,
                base != NULL ? "Making a patch from " : "Compressing the image",
                base != NULL ? title : "");
    (void)fflush(stdout);
}

bool patch_report(fleet *from, const fleet_release *release, json_t *object) {
    AUTO_BUFFER list = {0};
    if (release->state == RELEASE_OFFERED && !patches_on_offer(from, release, &list)) {
        return false;
    }
    const stored_patch *patches = (const stored_patch *)list.data;
    json_t *sizes = json_array();
    for (size_t i = 0; i < list.size / sizeof *patches; i++) {
        const fleet_release *base = release_by_id(from, patches[i].base);
        const int64_t size = patch_fetched_size(&patches[i].entry);
        AUTO_TEXT title = base != NULL ? release_title(base) : NULL;
        output_text("  From %s: %" PRId64 " bytes, %.1f %% of the image.\n",
                    base != NULL ? title : "any image, compressed", size,
                    100.0 * (double)size / (double)release->size);
        json_array_append_new(sizes, json_pack("{so? sI}", "from",
                                               base != NULL ? json_integer(base->id) : NULL, "size",
                                               (json_int_t)size));
    }
    json_object_set_new(object, "patches", sizes);
    return true;
}
