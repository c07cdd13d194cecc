/* Estimates the cycles of a whole boot of a qemu-virt device. */
#ifndef PQB_HOST_LAB_CYCLES_BOOT_TRACE_H
#define PQB_HOST_LAB_CYCLES_BOOT_TRACE_H

#include "host/lab/cycles/trace.h"

/* Repeats the device's last reset on a copy of it, up to the hand-off. The boot must be one that
 * writes no flash. */
bool trace_boot(const char *device, bool into_wake_program, cycle_count *count);

#endif
