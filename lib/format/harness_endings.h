/* Every reset ends QEMU, and one of these numbers tells the host why. The watchdog's is 0. */
#ifndef PQB_LIB_FORMAT_HARNESS_ENDINGS_H
#define PQB_LIB_FORMAT_HARNESS_ENDINGS_H

#define HARNESS_EXIT_POWER_OFF 0x40
#define HARNESS_EXIT_SLEEP 0x41
#define HARNESS_EXIT_RESET 0x42
#define HARNESS_EXIT_FAULT 0x43
#define HARNESS_EXIT_REFUSED 0x44
#define HARNESS_EXIT_POWER_CUT 0x45
#define HARNESS_EXIT_PMP 0x46

/* A fault leaves a harness_fault_notes in the last bytes of the shared pages, on every board. */
#define HARNESS_FAULT_NOTES 0x8003EFC0
#define HARNESS_FAULT_NOTES_BOOTLOADER 40 /* the offset of its second part */

#endif
