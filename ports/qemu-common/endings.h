/* Every reset ends QEMU, and one of these numbers tells the host why. The watchdog's is 0. */
#ifndef PQB_RIG_ENDINGS_H
#define PQB_RIG_ENDINGS_H

#define RIG_EXIT_POWER_OFF 0x40
#define RIG_EXIT_SLEEP 0x41
#define RIG_EXIT_RESET 0x42
#define RIG_EXIT_FAULT 0x43
#define RIG_EXIT_REFUSED 0x44
#define RIG_EXIT_POWER_CUT 0x45
#define RIG_EXIT_PMP 0x46

/* A fault leaves a rig_fault_notes in the last bytes of the shared pages, on every board. */
#define RIG_FAULT_NOTES 0x8003EFC0
#define RIG_FAULT_NOTES_BOOTLOADER 40 /* the offset of its second part */

#endif
