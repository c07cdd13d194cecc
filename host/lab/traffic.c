#include "host/lab/traffic.h"

#include "bench/product/tally.h"
#include "host/base/file.h"
#include "host/lab/lab_server.h"
#include "host/provision/folder.h"

enum {
    TIMEOUT = 600,     /* seconds; a full slot takes long to cross the serial link */
    MOST_RESETS = 32,  /* in one wake */
    MOST_ATTEMPTS = 8, /* at a short check-in, since one is sometimes full */
};

typedef struct {
    lab *site;
    const energy_profile *profile;
    const char *device;
    bridge *link;
    device_boot plain[PQB_WAKE_COUNT]; /* boots that answer nothing */
} session;

static void add(energy_estimate *sum, energy_estimate part, double times) {
    sum->seconds += times * part.seconds;
    sum->millijoules += times * part.millijoules;
}

static bool read_tally(const char *device, bench_tally *tally) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, device)) {
        return false;
    }
    memcpy(tally, folder.shared->app_state.bytes, sizeof *tally);
    return true;
}

/* As the bootloader does when it is time for a full check-in. */
static bool drop_short_request(const char *device) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, device)) {
        return false;
    }
    folder.shared->app_state.short_checkin.state = PQB_SHORT_NONE;
    return true;
}

static bool reset(const session *self, pqb_cause cause, bridge *link, device_boot *boot) {
    const device_conditions conditions = {
        .inputs = {.cause = cause, .battery = LAB_SEALED_BATTERY, .energy = self->site->rates},
        .timeout = TIMEOUT,
        .link = link};
    return device_reset(self->device, &conditions, boot) &&
           (boot->ending == DEVICE_ASLEEP || boot->next_cause == PQB_CAUSE_SOFTWARE ||
            boot->next_cause == PQB_CAUSE_MAILBOX ||
            FAIL(ERROR_REFUSED, "the emulated device failed during a check-in"));
}

/* Each reset counts for what it cost beyond a plain boot, which a projection adds by the policy. */
static void count_reset(const session *self, const device_boot *boot, const bench_tally *tally,
                        double weight, projection_event *event) {
    const device_boot *plain = &self->plain[boot->status.warm != 0];
    add(&event->bootloader, device_estimate(self->profile, boot), weight);
    add(&event->bootloader, device_estimate(self->profile, plain), -weight);
    add(&event->client, profile_estimate(self->profile, tally->instructions, &tally->flash),
        weight);
    add(&event->radio, profile_estimate_radio(self->profile, boot->radio), weight);
    event->instructions +=
        weight * ((double)boot->instructions - (double)plain->instructions + tally->instructions);
    event->sent += weight * (double)boot->radio.sent;
    event->received += weight * (double)boot->radio.received;
    event->restarts += boot->ending == DEVICE_RESET ? weight : 0;
}

/* From a wake or a power-on until the device sleeps. It adds `weight` times that to the event. */
static bool run_wake(const session *self, pqb_cause cause, double weight, projection_event *event) {
    for (unsigned resets = 0; resets < MOST_RESETS; resets++) {
        device_boot boot;
        bench_tally tally;
        if (!reset(self, cause, self->link, &boot) || !read_tally(self->device, &tally)) {
            return false;
        }
        count_reset(self, &boot, &tally, weight, event);
        if (boot.ending == DEVICE_ASLEEP) {
            return tally.result == PQB_OK ||
                   FAIL(ERROR_REFUSED, "the emulated device could not check in or update: %s",
                        reason_explanation(tally.result));
        }
        cause = boot.next_cause;
    }
    return FAIL(ERROR_REFUSED, "the emulated device keeps restarting");
}

/* The one that counts follows another, whose order its boot takes. */
static bool measure_short(const session *self, projection_event *event) {
    unsigned in_a_row = 0;
    for (unsigned i = 0; i < MOST_ATTEMPTS && in_a_row < 2; i++) {
        *event = (projection_event){0};
        if (!run_wake(self, PQB_CAUSE_WAKE, 1, event)) {
            return false;
        }
        in_a_row = event->sent < PQB_CHECKIN_SIZE ? in_a_row + 1 : 0;
    }
    return in_a_row == 2 || FAIL(ERROR_REFUSED, "the emulated device made no short check-in");
}

static bool measure_full(const session *self, projection_event *event) {
    bool done = true;
    for (unsigned i = 0; done && i < TRAFFIC_FULL_SAMPLES; i++) {
        done = drop_short_request(self->device) &&
               run_wake(self, PQB_CAUSE_WAKE, 1.0 / TRAFFIC_FULL_SAMPLES, event);
    }
    return done;
}

static bool measure_update(const session *self, const lab_server *service, stand_in build,
                           projection_event *event) {
    AUTO_BUFFER image = {0};
    return stand_in_sign(&self->site->board, &self->site->keys, &build, &image) &&
           lab_server_release(service, &image) && run_wake(self, PQB_CAUSE_WAKE, 1, event);
}

/* The first boot admits the image, and the first check-in builds the signing cache. */
static bool begin_life(session *self) {
    device_boot admission;
    projection_event first = {0};
    return reset(self, PQB_CAUSE_POWER_ON, NULL, &admission) &&
           reset(self, PQB_CAUSE_POWER_ON, NULL, &self->plain[PQB_WAKE_COLD]) &&
           reset(self, PQB_CAUSE_WAKE, NULL, &self->plain[PQB_WAKE_WARM]) &&
           run_wake(self, PQB_CAUSE_WAKE, 1, &first);
}

bool traffic_measure(lab *site, const energy_profile *profile, uint32_t fix_size,
                     projection_event events[EVENT_COUNT]) {
    AUTO_FOLDER folder = folder_temporary();
    if (folder == NULL) {
        return false;
    }
    AUTO_TEXT device = text_format("%s/device", folder);
    AUTO_BUFFER image = {0};
    AUTO_LAB_SERVER service = {0};
    AUTO_BRIDGE link = {0};
    session self = {site, profile, device, &link, {{0}}};
    stand_in build = {.firmware = site->firmware, .program = "lab-reporter"};
    const pqb_policy policy = lab_mode_policy();
    const lab_plan plan = {.title = "check-ins and updates", .firmware = site->firmware};
    lab_tell_progress(site, &plan, 0);
    memset(events, 0, EVENT_COUNT * sizeof *events);
    const bool done = stand_in_sign(&site->board, &site->keys, &build, &image) &&
                      lab_provision(site, &policy, &image, device) &&
                      lab_server_open(&service, folder, &site->keys, device) &&
                      lab_server_release(&service, &image) &&
                      bridge_open(&link, service.server.coap.url) && begin_life(&self) &&
                      run_wake(&self, PQB_CAUSE_POWER_ON, 1, &events[EVENT_FIRST_CHECKIN]) &&
                      measure_full(&self, &events[EVENT_FULL_CHECKIN]) &&
                      measure_short(&self, &events[EVENT_SHORT_CHECKIN]);
    build.fix_size = fix_size;
    return done && (fix_size == 0 || measure_update(&self, &service, build, &events[EVENT_UPDATE]));
}
