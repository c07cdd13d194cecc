/* Real boots of temporary emulated devices, with keys and an image made for the occasion. */
#ifndef PQB_HOST_LAB_LAB_H
#define PQB_HOST_LAB_LAB_H

#include "host/base/names.h"
#include "host/emulator/device.h"
#include "host/image/keys/key_set.h"
#include "host/lab/cycles/trace.h"
#include "host/provision/energy/profile.h"
#include "lib/policy/policy.h"

enum {
    LAB_IMAGE_SIZE = 256 * 1024, /* the usual one */
    LAB_MAX_IMAGE_SIZE = 1024 * 1024,
};

/* The entries for a command's table of options. */
#define LAB_POLICY_OPTION                                                                          \
    {                                                                                              \
        .name = "policy", .values = "NAME|FILE",                                                   \
        .help = "default (the default), paper, strict or a file"                                   \
    }
#define LAB_SIZE_OPTION                                                                            \
    { .name = "image-size", .values = "BYTES", .help = "the application's size (default 256K)" }

/* The last lines of a command's text. It is a format, and takes the profile's name. */
#define LAB_DISCLAIMER                                                                             \
    "Instructions are exact, on emulated RV32IMAC. Times and energies are estimates\n"             \
    "from the profile %s.\n"

/* Start with {0}, as in `AUTO_LAB site = {0};` */
typedef struct {
    const board *board;
    pqb_energy_rates rates;
    key_set keys;
    buffer application;
    pqb_policy policy; /* of `bundle`, which is kept since signing one is slow */
    buffer bundle;
    uint32_t image_size; /* of `image`, which is kept so that two policies boot the same bytes */
    buffer image;
    cycle_count *traces; /* if set, takes an estimate for each cycle of a plan */
} lab;

/* Refuses an image size that the board cannot boot. A size is that of the payload. */
bool lab_open(lab *self, const energy_profile *profile, uint32_t image_size);
void lab_close(lab *self);
#define AUTO_LAB __attribute__((cleanup(lab_close))) lab

typedef struct {
    const char *title; /* for the progress shown on standard error */
    const pqb_policy *policy;
    uint32_t image_size;
    const pqb_situation *cycles;
    size_t count;
} lab_plan;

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
