/* What the manual's C examples leave to their reader. */
#ifndef PQB_TESTS_MANUAL_EXAMPLE_CONTEXT_H
#define PQB_TESTS_MANUAL_EXAMPLE_CONTEXT_H

#include <stddef.h>

#include "pqboot/app.h"
#include "pqboot/app_patch.h"
#include "pqboot/app_service.h"
#include "pqboot/app_wake.h"
#include "pqboot/http_link.h"
#include "pqboot/ota.h"
#include "pqboot/udp_link.h"

typedef struct {
    uint32_t count;
} samples;

extern uint8_t bytes[64], packet[64], nonce[32], mine[16];
extern uint32_t size, total_size;
extern const pqb_link my_link;
extern const pqb_coap_settings settings;
extern pqb_ota ota;
extern pqb_ota_place *place;

void add_sample(samples *log);
void send_and_empty(samples *log);
void do_the_real_work(void);
void check_in_and_update(void);
void run_model(const void *data, uint32_t length);
void receive_nonce(uint8_t *out);
void send(const void *data, uint32_t length);
uint32_t my_receive(void *out, uint32_t capacity);
bool go_online(void);
bool request(void *context, pqb_http_request *asked);
uint32_t milliseconds(void *context);
void disconnect(void *context);
pqb_cause my_reset_cause(void);
void my_reset(void);
void my_fault(void);
void my_sleep(void);
void my_power_off(void);

#endif
