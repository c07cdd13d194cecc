#include "host/lab/lab.h"

#include <string.h>

#include "host/base/file.h"
#include "host/base/names.h"
#include "host/image/board/description.h"
#include "host/image/bundle.h"
#include "host/image/sign.h"
#include "host/lab/cycles/boot_trace.h"
#include "host/provision/provision.h"

enum {
    BOOT_TIMEOUT = 120, /* seconds */
    BAND = 25,          /* the width of each mode's band in the policy that measures them */
};

static sign_request request_for(const lab *self, span payload) {
    const pqb_version version = {.major = 1};
    return (sign_request){.payload = payload,
                          .version = version,
                          .counter = counter_of_version(version),
                          .header_size = self->board.header_size};
}

bool lab_open(lab *self, const energy_profile *profile, uint32_t image_size) {
    self->rates = profile_rates(profile);
    if (!board_load(NULL, &self->board)) {
        return false;
    }
    AUTO_TEXT name = text_format("boards/%s/hello.bin", self->board.name);
    AUTO_TEXT path = file_shipped(name);
    if (!file_read(path, LAB_MAX_IMAGE_SIZE, &self->application) ||
        !key_set_generate(&self->keys, KEYS_ROOT | KEYS_IMAGE | KEYS_SERVER, PQB_SLHDSA_256S,
                          PQB_MLDSA_44)) {
        return false;
    }
    const sign_request empty = request_for(self, (span){0});
    const size_t most =
        pqb_layout_capacity(&self->board.layout) - image_signed_size(&self->keys, &empty);
    return (image_size >= self->application.size && image_size <= most) ||
           FAIL(ERROR_INPUT, "the image size %u is not from %zu to %zu bytes, which %s can boot",
                image_size, self->application.size, most, self->board.name);
}

void lab_close(lab *self) {
    key_set_free(&self->keys);
    buffer_free(&self->application);
    buffer_free(&self->image);
    buffer_free(&self->bundle);
}

/* The application, padded with Marsaglia's xorshift32, so that it looks like no erased flash. */
static bool sign_image(lab *self, uint32_t size) {
    if (self->image.size > 0 && self->image_size == size) {
        return true;
    }
    self->image_size = size;
    buffer_free(&self->image);
    AUTO_BUFFER payload = {0};
    uint8_t *bytes = buffer_extend(&payload, 0, size);
    uint32_t state = 1;
    for (size_t i = 0; i < size; i++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        bytes[i] = i < self->application.size ? self->application.data[i] : (uint8_t)state;
    }
    const sign_request request = request_for(self, span_of(&payload));
    return image_sign("the image", &self->keys, &request, &self->image);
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

static bool provision(lab *self, const lab_plan *plan, const char *folder) {
    AUTO_TEXT port = board_folder(NULL);
    device_contents contents = {.board = &self->board, .board_folder = port};
    if (!sign_bundle(self, plan->policy) || !sign_image(self, plan->image_size) ||
        !key_set_roots(&self->keys, contents.roots)) {
        return false;
    }
    contents.bundle = pqb_source_memory(self->bundle.data, (uint32_t)self->bundle.size);
    contents.image = pqb_source_memory(self->image.data, (uint32_t)self->image.size);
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
            (admits || status->mode < PQB_MODE_COUNT)) ||
           FAIL(ERROR_REFUSED, "the emulated device did not do the %s that was asked of it",
                admits ? "admission"
                : warm ? "warm boot"
                       : "cold boot");
}

static void tell_progress(const lab *self, const lab_plan *plan, size_t done) {
    if (self->progress.tell != NULL) {
        self->progress.tell(self->progress.context, plan, done);
    }
}

bool lab_run(lab *self, const lab_plan *plan, device_boot *admission, device_boot *boots) {
    static const pqb_situation factory = {100, PQB_THREAT_LOW, PQB_WAKE_COLD};
    AUTO_FOLDER folder = folder_temporary();
    if (folder == NULL) {
        return false;
    }
    AUTO_TEXT device = text_format("%s/device", folder);
    tell_progress(self, plan, 0);
    bool done = provision(self, plan, device) && boot_once(self, device, &factory, true, admission);
    for (size_t i = 0; done && i < plan->count; i++) {
        tell_progress(self, plan, i + 1);
        done = boot_once(self, device, &plan->cycles[i], false, &boots[i]) &&
               (self->traces == NULL || trace_boot(device, &self->traces[i]));
    }
    tell_progress(self, plan, plan->count + 1);
    return done;
}

bool lab_measure_modes(lab *self, uint32_t image_size, lab_modes *modes) {
    /* With a band for each mode, the battery input selects it, and one bundle serves them all. */
    _Static_assert((int)PQB_MODE_COUNT == (int)PQB_POLICY_BANDS, "each mode needs a band");
    pqb_policy policy = {
        .audit_mode = PQB_MODE_PQC, .allow_sealed = 1, .watchdog_seconds = 60, .name = "each-mode"};
    pqb_situation cycles[PQB_MODE_COUNT];
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        cycles[mode] = (pqb_situation){BAND * mode, PQB_THREAT_LOW, PQB_WAKE_WARM};
        for (unsigned table = 0; table < PQB_THREAT_COUNT * PQB_WAKE_COUNT; table++) {
            policy.tables[table / PQB_WAKE_COUNT][table % PQB_WAKE_COUNT][PQB_MODE_PQC - mode] =
                (pqb_band){(uint8_t)(BAND * mode), (uint8_t)mode};
        }
    }
    const lab_plan plan = {"each mode", &policy, image_size, cycles, PQB_MODE_COUNT};
    modes->image_size = image_size;
    bool done = lab_run(self, &plan, &modes->admission, modes->boot);
    for (unsigned mode = 0; done && mode < PQB_MODE_COUNT; mode++) {
        done = modes->boot[mode].status.mode == mode ||
               FAIL(ERROR_REFUSED, "the emulated device did not boot in %s", mode_name(mode));
    }
    return done;
}
