/* The bootloader's half of the short check-in, whose bytes lib/format/short.h describes. It keeps
 * the chain in hidden retention RAM, and meets the application at the pqb_short_slot. */
#ifndef PQB_LIB_ATTEST_SHORT_H
#define PQB_LIB_ATTEST_SHORT_H

#include "lib/attest/service.h"
#include "lib/format/short.h"

/* Begins a chain with the key that came with an accepted response. */
void pqb_chain_begin(const pqb_service *service, const uint8_t key[PQB_CHAIN_KEY_SIZE],
                     const pqb_response *response);

/* Ends any chain, and any wait for a full check-in's response, which is kept in the same place. */
void pqb_chain_end(const pqb_service *service);

/* Takes the order that waits in the slot, if one does. Then it prepares a request, as far as `need`
 * asks and the chain allows. The slot's state says how that went. */
pqb_err pqb_short_serve(const pqb_service *service, pqb_short_need need);

#endif
