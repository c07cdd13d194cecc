/* The retention RAM that the bootloader shares with the application. */
#ifndef PQBOOT_MAILBOX_H
#define PQBOOT_MAILBOX_H

#include "pqboot/status.h"

#define PQB_MAILBOX_MAGIC 0x314D5150U /* "PQM1": the last byte is the format version */

/* The numbers are stable. */
typedef enum {
    PQB_REQUEST_REPORT_THREAT = 1, /* `argument` is the level */
} pqb_request;

/* The application fills this in and resets. The bootloader takes each request once. */
typedef struct {
    uint32_t magic;
    uint32_t request;
    uint32_t argument;
} pqb_mailbox;

typedef struct {
    pqb_status status; /* written at each hand-off */
    uint8_t reserved[256 - sizeof(pqb_status)];
    pqb_mailbox mailbox;
} pqb_shared;

#endif
