/* The server's real logic, on a SQLite file, behind the link in memory. */
#ifndef PQB_TESTS_OTA_REAL_SERVER_H
#define PQB_TESTS_OTA_REAL_SERVER_H

#include "host/server/service/judge.h"
#include "tests/ota/wire.h"

typedef struct {
    checkin_judge judge;
    char *folder;
    char *path;
    int64_t now;
    uint8_t device[PQB_DEVICE_ID_SIZE];

    uint32_t fulls;  /* that have arrived */
    uint32_t shorts; /* the same, without retransmissions */
    bool is_mute;    /* it judges, but its answers are lost */
    /* The last short check-in. */
    uint8_t request[PQB_SHORT_SIZE];
    uint8_t response[PQB_RESPONSE_SIZE];
    checkin_outcome outcome;
} real_server;

extern real_server server;

/* A new fleet, in which the simulated device is enrolled as it now is. */
void server_begin(void);
void server_end(void);

/* Loses all that it held in memory. */
void server_restart(void);
void server_back_up(void);
void server_restore(void);

/* For wire_reset. */
void server_answer(const pqb_coap_message *request);

/* A short check-in that comes from another address. */
checkin_outcome server_post(const uint8_t request[PQB_SHORT_SIZE]);

device_report server_report(void);
void server_order_threat(pqb_threat level);

#endif
