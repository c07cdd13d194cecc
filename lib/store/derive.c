#include "lib/store/derive.h"

void pqb_derive_begin(pqb_hmac_state *hmac, const uint8_t secret[PQB_SECRET_SIZE], pqb_use use) {
    _Alignas(4) const uint8_t label[8] = {'p', 'q', 'b', 'o', 'o', 't', '1', (uint8_t)use};
    pqb_hmac_init(hmac, secret, PQB_SECRET_SIZE);
    pqb_hmac_update(hmac, label, sizeof label);
}

void pqb_derive(uint8_t out[PQB_DERIVED_SIZE], const uint8_t secret[PQB_SECRET_SIZE], pqb_use use,
                const void *data, uint32_t size) {
    pqb_hmac_state hmac;
    pqb_derive_begin(&hmac, secret, use);
    pqb_hmac_update(&hmac, data, size);
    pqb_hmac_final(&hmac, out);
}
