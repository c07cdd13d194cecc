/* A device of the fleet. Its application does what examples/sensor.c does. */
#include "client/pending.h"
#include "pqboot/app.h"
#include "pqboot/app_service.h"
#include "pqboot/ota.h"
#include "pqboot/try.h"
#include "tests/attest/fixture.h"
#include "tests/histories/world.h"
#include "tests/support/boards.h"

enum {
    MAX_BOOTS = 100,       /* in one wake */
    CACHE_ROOM = 16 << 10, /* for the signing cache, and no prepared keys */
};

WRAP(pqb_pending_cancel_other);

pqb_err __wrap_pqb_pending_cancel_other(pqb_ota *ota, const pqb_offer *offer) {
    return world.awake->never_cancels ? PQB_OK : __real_pqb_pending_cancel_other(ota, offer);
}

static void switch_to(member *device) {
    world.awake = device;
    sim.device = device->hardware;
    sim.rules = device->is_released ? PQB_RULES_FIRST : PQB_RULES_CURRENT;
}

static void put_away(void) {
    world.awake->hardware = sim.device;
    sim.device.flash.bytes = NULL;
    sim.cut_at = 0;
}

void member_provision(member *device) {
    sim_geometry geometry = sim_usual;
    geometry.write_unit = 64;
    geometry.spare_sectors = 3;
    geometry.journal_sectors = 3;
    geometry.capacity = 24 << 10;
    uint8_t digest[DIGEST_SIZE];
    device->identity.board = *board_named(NULL);
    pqb_store_le32(device->identity.public_key, nor_random(&world.random));
    assert_true(hash_bytes("SHA256", device->identity.public_key, IDENTITY_KEY_SIZE, digest));
    memcpy(device->identity.id, digest, sizeof device->identity.id);
    sim_provision(&geometry, bundle_bytes(device->factory.bundle),
                  device->factory.image->subject.file);
    SIM_LAYOUT->tables.size = CACHE_ROOM;
    sim.device.flash.random = nor_random(&world.random);
    world.awake = device;
    put_away();
}

void member_forget_crashes(member *device) {
    for (size_t i = 0; i < MAX_FILES; i++) {
        device->with[i].crashed = false;
    }
}

static uint32_t milliseconds(void *context) {
    (void)context;
    return 0;
}

/* link.c stands in for CoAP, but a link that cannot send would be taken for HTTP's. */
static bool send_nothing(void *context, const uint8_t *datagram, uint32_t size) {
    (void)context, (void)datagram, (void)size;
    return false;
}

static pqb_err update_over_the_air(member *device) {
    static const pqb_coap_settings settings = PQB_COAP_DEFAULTS;
    static const pqb_link link = {.send = send_nothing, .milliseconds = milliseconds};
    static pqb_ota ota;
    pqb_offer offer;
    pqb_ota_init(&ota, &link, &settings, pqb_app_place());
    const bool resumes = pqb_ota_is_checking_in(pqb_app_place());
    PQB_TRY(pqb_ota_check_in(&ota, &offer));
    if (!resumes) { /* a full one would have restarted */
        check_standing_offer(&offer);
    }
    device->offered = device->answered;
    if (offer.size != 0) {
        PQB_TRY(
            (device->never_cancels ? pqb_ota_download_whole : pqb_ota_download)(&ota, &offer, 0));
        pqb_app_restart();
    }
    return PQB_OK;
}

static bool crashes(void) {
    return world.is_faulty[file_named(STATUS.image_digest)->index];
}

static pqb_err run_application(const void *nothing) {
    (void)nothing;
    pqb_service_answer_mailbox(&harness.service);
    if (STATUS.trial && world.sky.cut_in_trial) {
        return SIM_POWER_CUT;
    }
    if (crashes()) {
        pqb_app_fault();
    }
    PQB_TRY(pqb_app_confirm());
    if (STATUS.trial) {
        pqb_app_restart();
    }
    return update_over_the_air(world.awake);
}

static pqb_err boot(pqb_cause cause) {
    const pqb_err result = sim_boot(cause);
    promise(result == PQB_OK || result == SIM_POWER_CUT, "a device does not boot");
    return result;
}

static void run_until_asleep(member *device, pqb_cause cause) {
    pqb_err result = SIM_RESET;
    for (unsigned boots = 0; result == SIM_RESET && world.broken == NULL; boots++) {
        promise(boots < MAX_BOOTS, "a device restarts without end");
        result = boot(cause);
        if (result == PQB_OK) {
            check_boot(device);
            hand_off(PQB_HANDOFF_LOCKED);
            result = sim_run(run_application, NULL);
            cause = crashes() ? PQB_CAUSE_FAULT : PQB_CAUSE_SOFTWARE;
        }
    }
    device->has_power = result != SIM_POWER_CUT;
    if (!device->has_power) {
        note("  it loses power");
        sights[SAW_CUT]++;
        device->was_cut = true;
    }
}

void member_wake(member *device, weather sky) {
    note("device %d wakes with %u %%", (int)(device - world.devices), 100 - sky.battery_used);
    switch_to(device);
    world.sky = sky;
    sim.inputs.battery = (uint8_t)(100 - sky.battery_used);
    if (sky.cut_at != 0) {
        sim_cut_power(sky.cut_at, chance(50));
    }
    run_until_asleep(device, device->has_power ? PQB_CAUSE_WAKE : PQB_CAUSE_POWER_ON);
    put_away();
}

static void stage_by_hand(member *device, span file) {
    switch_to(device);
    world.sky = (weather){0};
    sim.inputs.battery = 100;
    assert_int_equal(sim_stage(file), PQB_OK);
    run_until_asleep(device, PQB_CAUSE_SOFTWARE);
    put_away();
}

void member_stage_junk(member *device, const signed_file *file) {
    AUTO_BUFFER junk = {0};
    buffer_append(&junk, file->bytes.data, file->bytes.size);
    junk.data[file->is.version != 0 ? 70 : 1000] ^= 1;
    note("device %d stages junk as %s", (int)(device - world.devices), title(file));
    device->junk = file;
    device->expects_junk = true;
    stage_by_hand(device, span_of(&junk));
}

void member_take_stolen_image(member *device) {
    note("device %d is given a thief's image", (int)(device - world.devices));
    device->offered = file_of(
        (file_truth){STOLEN_VERSION, UINT32_MAX, bundles[device->now.bundle].keys, NO_BUNDLE});
    stage_by_hand(device, device->offered->subject.file);
}

pqb_err member_try(member *device, const signed_file *file) {
    switch_to(device);
    sim.device.flash.bytes = NULL;
    nor_copy(&sim.device.flash, &device->hardware.flash);
    sim.rules = PQB_RULES_CURRENT;
    assert_int_equal(sim_stage(file->subject.file), PQB_OK);
    assert_int_equal(sim_boot(PQB_CAUSE_SOFTWARE), PQB_OK);
    nor_free(&sim.device.flash);
    return STATUS.trial ? PQB_OK : (pqb_err)STATUS.last_failure;
}
