#include "host/server/service/rate_limit.h"

#include <math.h>
#include <netinet/in.h>

bool rate_limit_admits(rate_limit *self, const challenger *hasher, const peer *from,
                       address_proof proof, double now) {
    if (self->per_second == 0) {
        return true;
    }
    struct in6_addr address;
    peer network = {{0}};
    memcpy(&address, from->bytes, sizeof address);
    memcpy(network.bytes, &address, IN6_IS_ADDR_V4MAPPED(&address) ? 16 : 8);
    double *whole_at = &self->whole_at[proof][peer_hash(hasher, &network) % RATE_SLOTS];
    const double cost = 1.0 / self->per_second;
    if (*whole_at + cost / 2 > now + RATE_SAVED_SECONDS) {
        self->refused++;
        return false;
    }
    *whole_at = fmax(*whole_at, now) + cost;
    return true;
}
