/* The port conformance suite. It runs in the bootloader's place, and overwrites the whole layout.
 */
#ifndef PQB_CONFORMANCE_H
#define PQB_CONFORMANCE_H

#include "arch/riscv/stop.h"

/* Prints "ok: CLAIM" or "FAILED: CLAIM", and counts it. Returns `holds`. */
bool check(const char *claim, bool holds);

/* A byte that depends on all of its position, so that two addresses which alias do not agree. */
static inline uint8_t pattern_at(uint32_t position) {
    return (uint8_t)((position + 1) * 0x9E3779B1U >> 24);
}

/* It leaves marks for the second, which is for after a reset. */
void check_flash(void);
void check_flash_kept(void);

/* Under `locked` the entries stay until the next reset. */
void check_pmp(pqb_handoff handoff, bool trial);

/* Optional: comes just before the watchdog is left to expire. */
void expect_watchdog(void) __attribute__((weak));

#endif
