/* The retention RAM that the bootloader shares with the application, and the requests that the
 * application can make. */
#ifndef PQBOOT_MAILBOX_H
#define PQBOOT_MAILBOX_H

#include "pqboot/fault_note.h"
#include "pqboot/language.h"
#include "pqboot/layout.h"
#include "pqboot/offer.h"
#include "pqboot/status.h"

/* The last byte of each is the format version. */
#define PQB_MAILBOX_MAGIC 0x314D5150U    /* "PQM1": a request waits */
#define PQB_MAILBOX_ANSWERED 0x31415150U /* "PQA1": an answer waits */
#define PQB_WAKE_REQUEST 0x31525150U     /* "PQR1" */

/* The numbers are stable. */
typedef enum {
    PQB_REQUEST_NONE = 0,
    PQB_REQUEST_REPORT_THREAT = 1, /* `argument` is the level; there is no answer */
    PQB_REQUEST_EVIDENCE = 2,      /* a nonce in, a token out; `argument` is a pqb_measure */
    PQB_REQUEST_CHECKIN_SEAL = 3,  /* the server's nonce in, the body of POST /checkin out */
    PQB_REQUEST_CHECKIN_OPEN = 4,  /* the server's response in, a pqb_offer out */
    PQB_REQUEST_SEED = 5,          /* nothing in, PQB_SEED_SIZE random bytes out */
    PQB_REQUEST_CHECKIN_SHORT = 6, /* serves the pqb_short_slot; `argument` is a pqb_short_need */
} pqb_request;

typedef enum {
    PQB_SHORT_ORDER_ONLY, /* take the server's order */
    PQB_SHORT_AHEAD,      /* and prepare a request if there is none, as each `locked` boot does */
    PQB_SHORT_NOW,        /* and replace one that is outdated */
} pqb_short_need;

typedef enum {
    PQB_MEASURE_AT_BOOT, /* the digest of the image that this boot checked */
    PQB_MEASURE_FRESH,   /* the image hashed again, now */
} pqb_measure;

enum {
    PQB_NONCE_MIN = 8,
    PQB_NONCE_MAX = 64,
    PQB_SEED_SIZE = 32,
    PQB_SHORT_SIZE = 48, /* of a short check-in, and of its response */
    PQB_SHORT_SUMMARY_SIZE = 10,
    PQB_MAILBOX_CAPACITY = 4608, /* enough for any answer */
    PQB_PLACE_SIZE = 1024,
    PQB_SHARED_SIZE = 12 * 1024, /* what a board sets aside for pqb_shared */
};

/* The application fills this in, `magic` last, and resets. The bootloader takes each request once,
 * and replaces `size` and `data` with the answer. A power-on empties it. It grows by new requests,
 * which an older bootloader answers with PQB_ERR_SERVICE_REQUEST. */
typedef struct {
    uint32_t magic;
    uint32_t request;
    uint32_t argument;
    uint32_t result; /* pqb_err */
    uint32_t size;
    uint8_t data[PQB_MAILBOX_CAPACITY];
} pqb_mailbox;

/* A pqb_short_slot's states. They have many bits, since an older bootloader leaves it as it lies.
 */
#define PQB_SHORT_NONE 0U              /* or any other value: the next check-in is full */
#define PQB_SHORT_WANTED 0x57535150U   /* "PQSW": there is a chain, but no request */
#define PQB_SHORT_READY 0x52535150U    /* "PQSR": a request, and the key of its response */
#define PQB_SHORT_OUTDATED 0x4F535150U /* "PQSO": the same, but the device has changed since */
#define PQB_SHORT_ANSWERED 0x41535150U /* "PQSA": an opened response, whose order is not taken */

typedef struct {
    uint8_t key[32];
    uint8_t message[PQB_SHORT_SIZE];
    uint8_t summary[PQB_SHORT_SUMMARY_SIZE]; /* the bootloader's note of what the request says */
} pqb_short_exchange;

/* Where the client and the bootloader leave short check-ins for each other. It is not the mailbox,
 * because a request lies here through sleep, and through other requests. */
typedef struct {
    uint32_t state;
    pqb_offer
        offer; /* of the last full check-in, which stands until the server calls for another */
    pqb_short_exchange exchange;
} pqb_short_slot;

/* What the application keeps over restarts and sleep: see pqb_app_place(). The bootloader zeroes it
 * on a cold boot, and for another image. */
typedef struct {
    uint32_t checkin;  /* says that a response may be pending */
    uint32_t wake;     /* PQB_WAKE_REQUEST, if the next wake is for the wake program */
    uint8_t image[32]; /* reserved */
    PQB_ALIGNAS(8) uint8_t bytes[PQB_PLACE_SIZE];
    pqb_short_slot short_checkin;
} pqb_app_state;

typedef struct {
    pqb_status status; /* written at each hand-off */
    uint8_t reserved[248 - sizeof(pqb_status)];
    uint32_t board;              /* what the bootloader tells the board's drivers */
    uint32_t sleep_milliseconds; /* of the sleep that the application is asking for */
    pqb_mailbox mailbox;
    uint8_t reserved_1[7680 - 256 - sizeof(pqb_mailbox) - sizeof(pqb_fault_note)];
    pqb_fault_note fault;
    pqb_layout layout; /* a copy, written at each hand-off */
    uint8_t reserved_2[512 - sizeof(pqb_layout)];
    pqb_app_state app_state;
} pqb_shared;
PQB_STATIC_ASSERT(sizeof(pqb_shared) <= PQB_SHARED_SIZE, "it must fit what boards set aside");
PQB_STATIC_ASSERT(offsetof(pqb_shared, fault) == PQB_FAULT_NOTE_OFFSET, "assembly relies on this");

#endif
