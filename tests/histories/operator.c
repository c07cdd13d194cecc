/* What an operator does, wisely or not. */
#include <sqlite3.h>

#include "host/fleet/enrolment.h"
#include "tests/histories/world.h"

static const uint8_t pilots[PQB_CLASS_SIZE] = {1};

static void keep_terms(ledger_entry *entry, const release_terms *terms) {
    entry->state = terms->keeps_state ? entry->state : terms->state;
    if (terms->percent >= 0 || terms->stage_count != 0) {
        entry->is_staged = terms->stage_count != 0;
        entry->share = (int64_t)((entry->is_staged ? terms->stages[0] : terms->percent) * 10000);
    }
    entry->for_pilots |= terms->product_class[0] != 0;
    if (terms->sets_targets) {
        entry->for_tagged = terms->tags != NULL;
        entry->for_first = terms->device_count != 0;
    }
    entry->is_halted = terms->halted == MARK_KEEP ? entry->is_halted : terms->halted == MARK_SET;
    if (terms->halt_after.is_given) {
        entry->halt_after = (int64_t)terms->halt_after.value;
    }
}

void tell_fleet(const signed_file *file, const release_terms *terms) {
    const int known = ledger_find(file);
    if (known < 0 && world.told.count == MAX_RELEASES) {
        return;
    }
    const publish_request request = {.subjects = &file->subject, .count = 1, .terms = *terms};
    if (!fleet_publish(&world.operator, & request, NULL)) {
        if (known < 0 || strstr(error_message(), "unless you also resume it") == NULL) {
            fail_msg("%s", error_message());
        }
        note("release %d is not widened", known + 1);
        sights[SAW_REFUSAL]++;
        error_clear();
        return;
    }
    const size_t index = known < 0 ? world.told.count++ : (size_t)known;
    ledger_entry *entry = &world.told.releases[index];
    if (known < 0) {
        *entry = (ledger_entry){.file = file, .share = WHOLE_SHARE, .halt_after = 3};
    }
    promise(!entry->is_halted || terms->halted != MARK_KEEP || terms->percent != 100,
            "a halted release was widened without a word");
    keep_terms(entry, terms);
    note("release %d is %s%s: state %d, %g %%%s%s%s%s%s%s", (int)index + 1, title(file),
         world.is_faulty[file->index] ? ", faulty" : "", entry->state, (double)entry->share / 10000,
         entry->is_staged ? ", staged" : "", entry->for_pilots ? ", for pilots" : "",
         entry->for_tagged ? ", for the tag" : "", entry->for_first ? ", for device 0" : "",
         entry->is_halted ? ", halted" : "", terms->retry ? ", retried" : "");
}

static void offer(const signed_file *file) {
    release_terms terms = {.percent = chance(20) ? below(400) / 4.0 : 100,
                           .halt_after = {chance(50), below(3)}};
    if (ledger_find(file) < 0 && chance(15)) {
        terms = (release_terms){.percent = PUBLISH_KEEP_PERCENT,
                                .stages = {12.5, 50, 100},
                                .stage_count = 3,
                                .stage_wait = GIVEN(7200)};
    }
    memcpy(terms.product_class, pilots, chance(7) ? sizeof pilots : 0);
    tell_fleet(file, &terms);
}

/* The counter follows the version, or its series, and reaches the bundle's. */
static const signed_file *image_for(uint32_t version, int bundle, bool carries) {
    const uint32_t counter = version - (version - 1) % world.series;
    return file_of(
        (file_truth){version, counter > bundles[bundle].counter ? counter : bundles[bundle].counter,
                     bundles[bundle].keys, carries ? bundle : NO_BUNDLE});
}

static bool any_device_has(const signed_file *image) {
    bool found = false;
    for (size_t i = 0; i < world.device_count; i++) {
        found |=
            world.devices[i].now.image == image || world.devices[i].with[image->index].was_offered;
    }
    return found;
}

static void offer_image(uint32_t version, int bundle, bool carries) {
    const signed_file *image = image_for(version, bundle, carries);
    if (ledger_find(image) < 0 && !any_device_has(image) && chance(12)) {
        world.is_faulty[image->index] = true;
    }
    offer(image);
}

static uint32_t next_version(void) {
    const uint32_t version = world.version + 1 + chance(25);
    return world.version = version < MAX_VERSION ? version : MAX_VERSION;
}

static int some_bundle(uint32_t percent_older) {
    return chance(percent_older) ? (int)below((uint32_t)world.bundle + 1) : world.bundle;
}

void release_next_version(void) {
    const int bundle = some_bundle(12);
    offer_image(next_version(), bundle, chance(20));
}

void release_late_version(void) {
    const int bundle = some_bundle(50);
    offer_image(1 + below(world.version), bundle, chance(30));
}

/* The mistake is noticed, or it is not. */
void release_with_highest_counter(void) {
    const signed_file *image =
        file_of((file_truth){next_version(), UINT32_MAX, bundles[world.bundle].keys, NO_BUNDLE});
    offer(image);
    member_wake(&world.devices[0], (weather){0});
    if (chance(70)) {
        tell_fleet(image,
                   &(release_terms){.state = RELEASE_WITHDRAWN, .percent = PUBLISH_KEEP_PERCENT});
    }
}

/* New keys should travel in an image, and the server should get its key first. */
void release_next_bundle(void) {
    const int next = world.bundle + 1 + chance(25);
    if (next >= BUNDLE_COUNT) {
        return;
    }
    const bool rotates = bundles[next].keys != bundles[world.bundle].keys;
    world.bundle = next;
    if (chance(60)) {
        give_server_its_key();
    }
    if (chance(rotates ? 10 : 50)) {
        offer(bundle_file(next));
    } else {
        offer_image(next_version(), next, true);
    }
}

void change_a_release(release_terms terms) {
    if (world.told.count != 0) {
        tell_fleet(world.told.releases[below((uint32_t)world.told.count)].file, &terms);
    }
}

void change_a_share(void) {
    change_a_release((release_terms){.percent = chance(60) ? 100 : below(100)});
}

void withdraw_a_release(void) {
    change_a_release((release_terms){.state = chance(80) ? RELEASE_WITHDRAWN : RELEASE_KNOWN,
                                     .percent = PUBLISH_KEEP_PERCENT});
}

static void forget_crashes(void) {
    for (size_t i = 0; i < world.device_count; i++) {
        member_forget_crashes(&world.devices[i]);
    }
}

void retry_a_release(void) {
    forget_crashes();
    change_a_release(
        (release_terms){.keeps_state = true, .retry = true, .percent = PUBLISH_KEEP_PERCENT});
}

void give_server_its_key(void) {
    const int server = bundles[world.bundle].server;
    if (!world.server_has[server]) {
        note("the server gets key %d", server);
    }
    world.server_has[server] = true;
}

static void enroll(const member *device) {
    const fleet_release *image = &device->factory.image->subject.described;
    const fleet_release *bundle = &bundle_file(device->factory.bundle)->subject.described;
    applicant candidate = {.identity = device->identity, .factory = image->holds};
    memcpy(candidate.factory.bundle, bundle->holds.bundle, DIGEST_SIZE);
    candidate.factory.rank = bundle->holds.rank & PQB_MAX_EPOCH; /* as known.json has it */
    memcpy(candidate.first.image, image->holds.image, DIGEST_SIZE);
    candidate.first.keys = device->hides_keys ? (key_names){0} : bundle->keys;
    enroll_request request = {.applicants = &candidate, .count = 1, .trust_image = true};
    memcpy(request.product_class, pilots, device->is_pilot ? sizeof pilots : 0);
    assert_true(fleet_enroll(&world.operator, & request, &(enroll_result){0}));
}

/* The factory's image may be newer than any release, and its bundle older than the fleet's. */
void add_factory_device(void) {
    const int bundle = some_bundle(50);
    const uint32_t version = world.device_count == 0 ? 1 : 1 + below(world.version + 1);
    const signed_file *image = image_for(version, bundle, false);
    if (world.device_count == MAX_DEVICES || world.is_faulty[image->index]) {
        return;
    }
    member *device = &world.devices[world.device_count++];
    device->is_released = chance(50);
    device->never_cancels = device->is_released && chance(50);
    device->is_pilot = chance(30);
    device->hides_keys = chance(15);
    device->sleepiness = chance(30) ? 2 + below(20) : 1;
    device->factory = device->now = (position){image, bundle, image->is.counter};
    world.server_has[bundles[bundle].server] = true;
    member_provision(device);
    note("device %d is made with %s and bundle %d%s%s%s", (int)world.device_count - 1, title(image),
         bundle, device->is_released ? ", the first bootloader" : "",
         device->is_pilot ? ", a pilot" : "", device->hides_keys ? ", keys not enrolled" : "");
    enroll(device);
}

/* As `sqlite3 .backup` and `.restore` do, under a running server. */
static void copy_database(bool restores) {
    static sqlite3 *kept;
    AUTO_TEXT path = text_format("%s/fleet.db", world.folder);
    sqlite3 *live = NULL;
    assert_true(kept != NULL || sqlite3_open(":memory:", &kept) == SQLITE_OK);
    assert_int_equal(sqlite3_open(path, &live), SQLITE_OK);
    assert_int_equal(sqlite3_exec(live, "PRAGMA synchronous = OFF", NULL, NULL, NULL), SQLITE_OK);
    sqlite3_backup *copy =
        sqlite3_backup_init(restores ? live : kept, "main", restores ? kept : live, "main");
    assert_int_equal(sqlite3_backup_step(copy, -1), SQLITE_DONE);
    assert_int_equal(sqlite3_backup_finish(copy), SQLITE_OK);
    assert_int_equal(sqlite3_close(live), SQLITE_OK);
}

void back_up(void) {
    note("a backup is made");
    copy_database(false);
    world.backup = world.told;
    world.has_backup = true;
}

/* The operator enrolls every device again, and may remember to release again what was lost. */
void restore_backup(void) {
    if (!world.has_backup) {
        return;
    }
    const ledger lost = world.told;
    note("the backup is restored");
    sights[SAW_RESTORE]++;
    copy_database(true);
    world.told = world.backup;
    forget_crashes();
    for (size_t i = 0; i < world.device_count; i++) {
        enroll(&world.devices[i]);
    }
    for (size_t i = chance(50) ? world.told.count : lost.count; i < lost.count; i++) {
        tell_fleet(lost.releases[i].file, &(release_terms){.percent = PUBLISH_KEEP_PERCENT});
    }
}
