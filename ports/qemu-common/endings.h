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

#endif
