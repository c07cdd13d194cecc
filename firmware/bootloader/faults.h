/* Counts the application's faults, and slows a crash loop. The count lives in retention RAM with
 * the budget, so it wears no flash. */
#ifndef PQB_FIRMWARE_BOOTLOADER_FAULTS_H
#define PQB_FIRMWARE_BOOTLOADER_FAULTS_H

#include "firmware/bootloader/boot.h"

enum {
    PQB_FAULTS_BEFORE_PAUSE = 8,
    PQB_FIRST_PAUSE_MS = 1000,
    PQB_PAUSE_DOUBLINGS = 12, /* so the longest is 68 minutes */
};

/* Puts the count in the status and the budget, once the image to start is known. */
void pqb_faults_count(pqb_boot *boot);

/* In a crash loop this sleeps, and the boot after the sleep starts the application. */
void pqb_faults_pause(const pqb_boot *boot);

#endif
