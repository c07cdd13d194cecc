/* Values that the bootloader, its ports and applications share. The numbers are stable. */
#ifndef PQBOOT_TYPES_H
#define PQBOOT_TYPES_H

#include <stdint.h>

/* How an admitted image is re-checked, weakest first. */
typedef enum {
    PQB_MODE_SEALED,
    PQB_MODE_CLASSICAL,
    PQB_MODE_HYBRID,
    PQB_MODE_PQC,
    PQB_MODE_COUNT,
    PQB_MODE_NONE = 0xFF,
} pqb_mode;

typedef enum {
    PQB_THREAT_LOW,
    PQB_THREAT_ELEVATED,
    PQB_THREAT_HIGH,
    PQB_THREAT_COUNT,
} pqb_threat;

/* What caused a reset. */
typedef enum {
    PQB_CAUSE_POWER_ON,
    PQB_CAUSE_WAKE,     /* from deep sleep */
    PQB_CAUSE_SOFTWARE, /* the application asked for it */
    PQB_CAUSE_MAILBOX,  /* a software reset that carries a request to the bootloader */
    PQB_CAUSE_WATCHDOG,
    PQB_CAUSE_FAULT,
    PQB_CAUSE_COUNT,
} pqb_cause;

/* How the application is started. */
typedef enum {
    PQB_HANDOFF_LOCKED,  /* in M-mode, behind PMP entries that are locked until reset */
    PQB_HANDOFF_MONITOR, /* in U-mode, under the resident monitor */
    PQB_HANDOFF_COUNT,
} pqb_handoff;

typedef struct {
    uint8_t major;
    uint8_t minor;
    uint16_t revision;
    uint32_t build;
} pqb_version;

/* A battery level is a percentage. An unknown one, like any over 100, counts as full. */
enum {
    PQB_BATTERY_FULL = 100,
    PQB_BATTERY_UNKNOWN = 0xFF
};

/* What work costs on a board. Energy figures are estimates, from the board's profile. */
typedef struct {
    uint32_t picojoules_per_instruction;
    uint32_t picojoules_per_flash_byte;
} pqb_energy_rates;

#endif
