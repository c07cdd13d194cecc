/* What an operator does to steer releases, what the fleet does by itself, and what it then says. */
#include "host/fleet/device_search.h"
#include "host/fleet/labels.h"
#include "host/fleet/overview.h"
#include "host/fleet/supervision.h"
#include "host/provision/json_file.h"
#include "tests/histories/world.h"

static device_ref ref_of(size_t index) {
    device_ref device = {.name = "the device"};
    memcpy(device.id, world.devices[index].identity.id, sizeof device.id);
    return device;
}

void tag_a_device(void) {
    const size_t index = below((uint32_t)world.device_count);
    const bool tags = world.told.is_tagged[index] = !world.told.is_tagged[index];
    const label_change change = {ref_of(index), .clears_tags = true, .add = tags ? "x,Beta" : "x"};
    note("device %d is %s", (int)index, tags ? "tagged" : "not tagged");
    assert_true(fleet_label(&world.operator, &(label_request){&change, 1, false}, &(int64_t){0}));
}

void target_a_release(void) {
    const device_ref device = ref_of(0);
    change_a_release((release_terms){.percent = PUBLISH_KEEP_PERCENT,
                                     .sets_targets = true,
                                     .tags = chance(50) ? "beta" : NULL,
                                     .devices = &device,
                                     .device_count = chance(40)});
}

void halt_or_resume_a_release(void) {
    change_a_release((release_terms){.keeps_state = true,
                                     .percent = PUBLISH_KEEP_PERCENT,
                                     .halted = chance(40) ? MARK_SET : MARK_CLEAR});
}

void resume_all(void) {
    for (size_t i = 0; i < world.told.count; i++) {
        if (world.told.releases[i].is_halted) {
            tell_fleet(world.told.releases[i].file,
                       &(release_terms){.keeps_state = true,
                                        .percent = PUBLISH_KEEP_PERCENT,
                                        .halted = MARK_CLEAR,
                                        .halt_after = GIVEN(0)});
        }
    }
}

static int64_t devices_that_were_given(const signed_file *file) {
    int64_t count = 0;
    for (size_t i = 0; i < world.device_count; i++) {
        const dealings *with = world.devices[i].with;
        count +=
            with[file->index].was_offered ||
            (file->is.bundle != NO_BUNDLE && with[bundle_file(file->is.bundle)->index].was_offered);
    }
    return count;
}

void notice_changes(void) {
    assert_true(fleet_refresh(&world.operator));
    for (size_t i = 0; i < world.told.count; i++) {
        const fleet_release *release = release_by_id(&world.operator,(int64_t) i + 1);
        ledger_entry *entry = &world.told.releases[i];
        if (release->rules.halted != 0 && !entry->is_halted) {
            note("release %d halts itself", (int)release->id);
            promise(entry->halt_after != 0 && devices_that_were_given(entry->file) != 0,
                    "a release halted for no reason");
            entry->is_halted = true;
            sights[SAW_HALT]++;
        }
        if (release->share != entry->share) {
            note("release %d advances", (int)release->id);
            promise(entry->is_staged && !entry->is_halted && release->share > entry->share,
                    "a release's share changed by itself");
            entry->share = release->share;
            sights[SAW_STAGE]++;
        }
        promise(entry->is_halted == (release->rules.halted != 0), "a release resumed by itself");
    }
}

/* As if a server had always run, so that sleepy devices are found silent. */
void supervise(void) {
    world.server.clock = world.operator.clock = world.clock;
    assert_true(DB_RUN(world.server.db, "UPDATE settings SET served_since = 0, served_until = $1",
                       DB_IN(DB_NUMBER(world.clock))));
    assert_true(fleet_supervise(&world.server, &(supervisor){0}));
    notice_changes();
}

static bool count_stages(void *context, planner *plan) {
    int64_t(*counts)[STAGE_OUTSIDE + 1] = context;
    for (size_t i = 0; i < world.told.count; i++) {
        counts[i][rollout_standing(plan, release_by_id(plan->fleet, (int64_t)i + 1)).stage]++;
    }
    return true;
}

static size_t count_listed(size_t release, rollout_stage stage) {
    device_filter filter = {0};
    AUTO_TEXT number = text_format("%zu", release);
    assert_true(device_filter_set(&filter, "release", number) &&
                device_filter_set(&filter, "rollout", stage_name(stage)));
    AUTO_JSON page = fleet_device_page(&world.operator, & filter, (page_request){0});
    assert_non_null(page);
    return json_array_size(json_object_get(page, "items"));
}

void check_counts(void) {
    int64_t truth[MAX_RELEASES][STAGE_OUTSIDE + 1] = {0};
    AUTO_JSON page = fleet_release_page(&world.operator,(page_request){0}, COUNT_EXACTLY);
    const json_t *items = json_object_get(page, "items");
    assert_int_equal(json_array_size(items), world.told.count);
    for (size_t i = 0; i < world.device_count; i++) {
        device_id id;
        memcpy(id.bytes, world.devices[i].identity.id, sizeof id);
        assert_true(devices_visit(&world.operator, & id, 1, count_stages, truth));
    }
    for (size_t i = 0; i < world.told.count; i++) {
        const json_t *release = json_array_get(items, world.told.count - 1 - i);
        for (rollout_stage stage = 0; stage < STAGE_OUTSIDE; stage++) {
            promise(json_integer_value(json_object_get(release, stage_name(stage))) ==
                        truth[i][stage],
                    "a release's counts are not those of its devices");
            promise(truth[i][stage] == 0 || !chance(20) ||
                        count_listed(i + 1, stage) == (size_t)truth[i][stage],
                    "a filter finds other devices than a release counts");
        }
    }
}
