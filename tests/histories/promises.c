/* What P6 promises on the way: of each offer, and each boot. */
#include "host/fleet/planner.h"
#include "tests/histories/world.h"

void check_offer(member *device, const fleet_release *release) {
    const signed_file *file = release != NULL ? file_named(release->label) : NULL;
    if (release != NULL && file == NULL) {
        for (int bundle = 0; bundle <= world.bundle; bundle++) {
            (void)bundle_file(bundle); /* an extract is the same file as that bundle alone */
        }
        file = file_named(release->label);
        assert_non_null(file);
    }
    note("  it is offered %s", title(file));
    device->answered = file;
    if (file == NULL) {
        return;
    }
    dealings *with = &device->with[file->index];
    promise(is_meant(device, file), "a device was offered what is not meant for it");
    promise(may_be_offered(device, file), "a halted release was offered");
    promise(!with->crashed, "a release that crashed was offered again");
    with->was_offered = true;
    with->from_unknown = !image_is_known(device);
    with->from_withdrawn = is_in_state(device->now.image, RELEASE_WITHDRAWN);
    with->was_guess = !keys_are_known(device);
    sights[SAW_EXTRACT] += release->id < 0;
}

static void check_rejection(member *device, const pqb_rejection *last) {
    const signed_file *file = file_named(last->label);
    note("  it %s %s: %s", last->reverted ? "reverts" : "drops",
         device->expects_junk ? "the junk" : title(file), obstacle_name(last->reason));
    if (device->expects_junk) {
        sights[SAW_JUNK]++;
    } else if (file == NULL || last->reason == PQB_ERR_IMAGE_DIGEST) {
        promise(device->was_cut, "a download arrived damaged");
    } else if (last->reason == PQB_ERR_TRIAL_FAULT) {
        device->with[file->index].crashed = true;
        sights[SAW_CRASH]++;
    } else if (last->reverted) {
        device->with[file->index].interruptions++;
        sights[SAW_INTERRUPTED]++;
    } else {
        promise(device->with[file->index].was_guess, "a device downloaded what it had to refuse");
        sights[SAW_GUESS]++;
    }
    if (file == NULL || !last->reverted) {
        member_forget_crashes(device); /* it may hide one that the fleet has not heard of */
    }
    device->junk = device->expects_junk ? device->junk : NULL;
    device->expects_junk = false;
}

/* Only leaving an image that the fleet disowns lets anything fall, and never under the same keys to
 * a lower counter. */
static void check_move(member *device, const position *to, const signed_file *by) {
    const position *from = &device->now;
    const dealings *with = &device->with[by->index];
    const bool new_keys = bundles[to->bundle].keys != bundles[from->bundle].keys;
    const bool version_fell = to->image->is.version < from->image->is.version;
    const bool counter_fell = to->counter < from->counter;
    note("  it confirms %s", title(by));
    promise(to->bundle >= from->bundle, "a device's bundle fell");
    promise(!version_fell || (with->from_unknown && (new_keys || to->counter > from->counter)),
            "a device's version fell");
    promise(!counter_fell || (new_keys && (with->from_unknown || with->from_withdrawn)),
            "a device's counter fell");
    sights[by->is.version != 0 ? SAW_INSTALL : SAW_BUNDLE]++;
    sights[SAW_ROTATION] += new_keys;
    sights[SAW_REPAIR] += version_fell || counter_fell;
    device->now = *to;
}

void check_boot(member *device) {
    const pqb_state *state = SIM_STATE;
    position found = {file_named(state->image.sha256), 0, state->counter};
    while (found.bundle < BUNDLE_COUNT &&
           bundle_rank(bundles[found.bundle].epoch, bundles[found.bundle].spare) !=
               state->bundle.rank) {
        found.bundle++;
    }
    if (state->rejection.count != device->rejections) {
        device->rejections = state->rejection.count;
        check_rejection(device, &state->rejection);
    }
    sights[SAW_POSTPONED] += sim.boot.status.update == PQB_UPDATE_POSTPONED;
    if (found.image == device->now.image && found.bundle == device->now.bundle) {
        promise(found.counter == device->now.counter, "a device's counter moved by itself");
        return;
    }
    const signed_file *by =
        found.image != device->now.image ? found.image : bundle_file(found.bundle);
    promise(device->never_cancels || by == device->offered,
            "a device installed what it was no longer offered");
    if (!sim.boot.status.trial) {
        check_move(device, &found, by);
    }
}
