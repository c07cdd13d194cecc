#include "host/lab/lab.h"

#include <string.h>

#include "host/base/file.h"
#include "host/base/names.h"
#include "host/image/board/description.h"
#include "host/image/bundle.h"
#include "host/lab/cycles/boot_trace.h"
#include "host/provision/folder.h"
#include "host/provision/provision.h"

enum {
    BOOT_TIMEOUT = 120, /* seconds */
    BAND = 25,          /* the width of each mode's band in the policy that measures them */
};

static bool sign_image(lab *self, lab_firmware firmware) {
    if (self->image.size > 0 && self->signed_as.size == firmware.size &&
        self->signed_as.wake_size == firmware.wake_size) {
        return true;
    }
    self->signed_as = firmware;
    buffer_free(&self->image);
    return stand_in_sign(&self->board, &self->keys, &(stand_in){.firmware = firmware},
                         &self->image);
}

bool lab_open(lab *self, const energy_profile *profile, lab_firmware firmware) {
    self->rates = profile_rates(profile);
    self->firmware = firmware;
    return board_load(NULL, &self->board) &&
           key_set_generate(&self->keys, KEYS_ROOT | KEYS_IMAGE | KEYS_SERVER, PQB_SLHDSA_256S,
                            firmware.mldsa65 ? PQB_MLDSA_65 : PQB_MLDSA_44) &&
           sign_image(self, firmware);
}

void lab_close(lab *self) {
    key_set_free(&self->keys);
    buffer_free(&self->image);
    buffer_free(&self->bundle);
}

static bool sign_bundle(lab *self, const pqb_policy *policy) {
    if (self->bundle.size > 0 && memcmp(&self->policy, policy, sizeof *policy) == 0) {
        return true;
    }
    self->policy = *policy;
    buffer_free(&self->bundle);
    return bundle_make(&self->keys, &(bundle_request){.policy = *policy, .epoch = 1},
                       &self->bundle);
}

bool lab_provision(lab *self, const pqb_policy *policy, const buffer *image, const char *folder) {
    AUTO_TEXT port = board_folder(NULL);
    device_contents contents = {.board = &self->board, .board_folder = port};
    if (!sign_bundle(self, policy) || !key_set_roots(&self->keys, contents.roots)) {
        return false;
    }
    contents.bundle = pqb_source_memory(self->bundle.data, (uint32_t)self->bundle.size);
    contents.image = pqb_source_memory(image->data, (uint32_t)image->size);
    return device_provision(folder, &contents);
}

/* Fails unless the boot is of the kind that was asked for, since its cost would mislead. */
static bool boot_once(const lab *self, const char *folder, const pqb_situation *cycle, bool admits,
                      device_boot *boot) {
    const bool warm = cycle->wake == PQB_WAKE_WARM;
    const device_conditions conditions = {
        .inputs = {.cause = warm ? PQB_CAUSE_WAKE : PQB_CAUSE_POWER_ON,
                   .battery = cycle->battery,
                   .threat = cycle->threat,
                   .energy = self->rates},
        .timeout = BOOT_TIMEOUT,
    };
    if (!device_reset(folder, &conditions, boot)) {
        return false;
    }
    if (boot->ending == DEVICE_TIMED_OUT) {
        return FAIL_TIMEOUT("the emulated device took more than %d s", BOOT_TIMEOUT);
    }
    if (!boot->booted) {
        const char *reason = reason_explanation(boot->status.failure);
        return FAIL(ERROR_REFUSED, "the emulated device did not boot: %s",
                    reason != NULL ? reason : "it gave no reason");
    }
    const pqb_status *status = &boot->status;
    return ((status->admission != 0) == admits && (status->warm != 0) == warm &&
            (admits || device_ran_wake_program(boot) || status->mode < PQB_MODE_COUNT)) ||
           FAIL(ERROR_REFUSED, "the emulated device did not do the %s that was asked of it",
                admits ? "admission"
                : warm ? "warm boot"
                       : "cold boot");
}

void lab_tell_progress(const lab *self, const lab_plan *plan, size_t done) {
    if (self->progress.tell != NULL) {
        self->progress.tell(self->progress.context, plan, done);
    }
}

/* Takes back the application's request, so that the next wake is a full boot. */
static bool cancel_wake_program(const char *device) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, device)) {
        return false;
    }
    folder.shared->app_state.wake = 0;
    return true;
}

/* A trace boots the device again as the cycle did. */
static bool run_cycle(const lab *self, const lab_plan *plan, const char *device, size_t i,
                      device_boot *boot) {
    return (i >= plan->full_boots || cancel_wake_program(device)) &&
           boot_once(self, device, &plan->cycles[i], false, boot) &&
           (self->traces == NULL ||
            trace_boot(device, device_ran_wake_program(boot), &self->traces[i]));
}

bool lab_run(lab *self, const lab_plan *plan, device_boot *admission, device_boot *boots) {
    static const pqb_situation factory = {100, PQB_THREAT_LOW, PQB_WAKE_COLD};
    AUTO_FOLDER folder = folder_temporary();
    if (folder == NULL) {
        return false;
    }
    AUTO_TEXT device = text_format("%s/device", folder);
    lab_tell_progress(self, plan, 0);
    bool done = sign_image(self, plan->firmware) &&
                lab_provision(self, plan->policy, &self->image, device) &&
                boot_once(self, device, &factory, true, admission);
    for (size_t i = 0; done && i < plan->count; i++) {
        lab_tell_progress(self, plan, i + 1);
        done = run_cycle(self, plan, device, i, &boots[i]);
    }
    lab_tell_progress(self, plan, plan->count + 1);
    return done;
}

pqb_policy lab_mode_policy(void) {
    _Static_assert((int)PQB_MODE_COUNT == (int)PQB_POLICY_BANDS, "each mode needs a band");
    pqb_policy policy = {.audit_mode = PQB_MODE_PQC,
                         .allow_sealed = 1,
                         .watchdog_seconds = PQB_POLICY_MAX_WATCHDOG,
                         .name = "each-mode"};
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        for (unsigned table = 0; table < PQB_THREAT_COUNT * PQB_WAKE_COUNT; table++) {
            policy.tables[table / PQB_WAKE_COUNT][table % PQB_WAKE_COUNT][PQB_MODE_PQC - mode] =
                (pqb_band){(uint8_t)(BAND * mode), (uint8_t)mode};
        }
    }
    return policy;
}

bool lab_measure_modes(lab *self, lab_firmware firmware, lab_modes *modes) {
    /* With a wake program two cycles follow the modes: one leaves a ticket, and one uses it. */
    const pqb_policy policy = lab_mode_policy();
    const size_t count = firmware.wake_size != 0 ? LAB_MODE_CYCLES : PQB_MODE_COUNT;
    pqb_situation cycles[LAB_MODE_CYCLES];
    device_boot boots[LAB_MODE_CYCLES] = {{0}};
    for (unsigned i = 0; i < LAB_MODE_CYCLES; i++) {
        cycles[i] = (pqb_situation){i < PQB_MODE_COUNT ? BAND * i : LAB_SEALED_BATTERY,
                                    PQB_THREAT_LOW, PQB_WAKE_WARM};
    }
    const lab_plan plan = {"each mode", &policy, firmware, cycles, count, LAB_MODE_CYCLES - 1};
    modes->firmware = firmware;
    bool done = lab_run(self, &plan, &modes->admission, boots);
    memcpy(modes->boot, boots, sizeof modes->boot);
    modes->wake = boots[LAB_MODE_CYCLES - 1];
    for (unsigned mode = 0; done && mode < PQB_MODE_COUNT; mode++) {
        done = modes->boot[mode].status.mode == mode ||
               FAIL(ERROR_REFUSED, "the emulated device did not boot in %s", mode_name(mode));
    }
    return done && (firmware.wake_size == 0 || device_ran_wake_program(&modes->wake) ||
                    FAIL(ERROR_REFUSED, "the emulated device did not run its wake program"));
}
