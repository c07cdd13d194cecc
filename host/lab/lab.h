/* Real boots of temporary emulated devices, with keys and an image made for the occasion. */
#ifndef PQB_HOST_LAB_LAB_H
#define PQB_HOST_LAB_LAB_H

#include "host/base/names.h"
#include "host/emulator/device.h"
#include "host/image/board/board.h"
#include "host/image/keys/key_set.h"
#include "host/lab/cycles/trace.h"
#include "host/provision/energy/profile.h"
#include "lib/policy/policy.h"

enum {
    LAB_IMAGE_SIZE = 256 * 1024, /* the usual one */
    LAB_MAX_IMAGE_SIZE = 1024 * 1024,
};

typedef struct {
    const char *title; /* for showing its progress */
    const pqb_policy *policy;
    uint32_t image_size;
    const pqb_situation *cycles;
    size_t count;
} lab_plan;

/* Is told how many of a plan's boots are done: from 0 to its count and one more, the admission. */
typedef struct {
    void (*tell)(void *context, const lab_plan *plan, size_t done);
    void *context;
} lab_progress;

/* Start with {0}, as in `AUTO_LAB site = {0};` */
typedef struct {
    board board;
    pqb_energy_rates rates;
    key_set keys;
    buffer application;
    pqb_policy policy; /* of `bundle`, which is kept since signing one is slow */
    buffer bundle;
    uint32_t image_size; /* of `image`, which is kept so that two policies boot the same bytes */
    buffer image;
    lab_progress progress; /* optional */
    cycle_count *traces;   /* if set, takes an estimate for each cycle of a plan */
} lab;

/* Refuses an image size that the board cannot boot. A size is that of the payload. */
bool lab_open(lab *self, const energy_profile *profile, uint32_t image_size);
void lab_close(lab *self);
#define AUTO_LAB __attribute__((cleanup(lab_close))) lab

/* Provisions a device, lets its first boot admit the image, then boots it once for each cycle. */
bool lab_run(lab *self, const lab_plan *plan, device_boot *admission, device_boot *boots);

typedef struct {
    uint32_t image_size;
    device_boot admission;
    device_boot boot[PQB_MODE_COUNT]; /* warm */
} lab_modes;

/* Boots an image of this size once in each mode. */
bool lab_measure_modes(lab *self, uint32_t image_size, lab_modes *modes);

/* For listing them together: the boot of each mode, and at PQB_MODE_COUNT the admission. */
static inline const device_boot *lab_boot(const lab_modes *modes, unsigned index) {
    return index < PQB_MODE_COUNT ? &modes->boot[index] : &modes->admission;
}

static inline const char *lab_boot_name(unsigned index) {
    return index < PQB_MODE_COUNT ? mode_name(index) : "admission";
}

static inline energy_estimate lab_estimate(const energy_profile *profile, const device_boot *boot) {
    return profile_estimate(profile, boot->instructions, &boot->meter);
}

#endif
