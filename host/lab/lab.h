/* Real boots of temporary emulated devices, with keys and an image made for the occasion. */
#ifndef PQB_HOST_LAB_LAB_H
#define PQB_HOST_LAB_LAB_H

#include "host/base/names.h"
#include "host/emulator/device.h"
#include "host/image/board/board.h"
#include "host/image/keys/key_set.h"
#include "host/lab/cycles/trace.h"
#include "host/lab/stand_in.h"
#include "host/provision/energy/profile.h"
#include "lib/policy/policy.h"

enum {
    LAB_MODE_CYCLES = PQB_MODE_COUNT + 2, /* of lab_measure_modes; the last is the wake program's */
    LAB_SEALED_BATTERY = 0,               /* where lab_mode_policy chooses `sealed` */
};

typedef struct {
    const char *title; /* for showing its progress */
    const pqb_policy *policy;
    lab_firmware firmware;
    const pqb_situation *cycles;
    size_t count;
    size_t full_boots; /* so many of the first cycles do not run the wake program */
} lab_plan;

/* Is told how many of a plan's boots are done: from 0 to its count and one more, the admission.
 * Other work is announced once, as a plan with no cycles. */
typedef struct {
    void (*tell)(void *context, const lab_plan *plan, size_t done);
    void *context;
} lab_progress;

/* Start with {0}, as in `AUTO_LAB site = {0};` */
typedef struct {
    board board;
    pqb_energy_rates rates;
    key_set keys;
    lab_firmware firmware; /* that it was opened for */
    pqb_policy policy;     /* of `bundle`, which is kept since signing one is slow */
    buffer bundle;
    lab_firmware signed_as; /* of `image`, which is kept so that two policies boot the same bytes */
    buffer image;
    lab_progress progress; /* optional */
    cycle_count *traces;   /* if set, takes an estimate for each cycle of a plan */
} lab;

/* Refuses firmware that the board cannot boot. */
bool lab_open(lab *self, const energy_profile *profile, lab_firmware firmware);
void lab_close(lab *self);
#define AUTO_LAB __attribute__((cleanup(lab_close))) lab

void lab_tell_progress(const lab *self, const lab_plan *plan, size_t done);

/* Makes a device of an image that the lab's keys signed. */
bool lab_provision(lab *self, const pqb_policy *policy, const buffer *image, const char *folder);

/* A policy with no limits, under which the battery alone selects the mode. */
pqb_policy lab_mode_policy(void);

/* Provisions a device, lets its first boot admit the image, then boots it once for each cycle. */
bool lab_run(lab *self, const lab_plan *plan, device_boot *admission, device_boot *boots);

typedef struct {
    lab_firmware firmware;
    device_boot admission;
    device_boot boot[PQB_MODE_COUNT]; /* warm */
    device_boot wake;                 /* into the wake program, if there is one */
} lab_modes;

/* Boots it once in each mode, and once into its wake program. */
bool lab_measure_modes(lab *self, lab_firmware firmware, lab_modes *modes);

/* For listing them together: the boot of each mode, and at PQB_MODE_COUNT the admission. */
static inline const device_boot *lab_boot(const lab_modes *modes, unsigned index) {
    return index < PQB_MODE_COUNT ? &modes->boot[index] : &modes->admission;
}

static inline const char *lab_boot_name(unsigned index) {
    return index < PQB_MODE_COUNT ? mode_name(index) : "admission";
}

#endif
