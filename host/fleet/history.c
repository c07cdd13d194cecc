#include "host/fleet/history.h"

#include "host/fleet/attest/evidence.h"
#include "lib/crypto/bytes.h"

high_mark high_mark_after(const high_mark *peak, int64_t rank, const image_keys *keys) {
    high_mark after = *peak;
    if (rank > peak->rank && image_keys_compare(keys, &peak->keys) != KEYS_SAME) {
        after.counter = 0;
    }
    if (rank > peak->rank || (rank == peak->rank && image_keys_are_known(keys))) {
        after.rank = rank;
        after.keys = *keys;
    }
    return after;
}

unsigned high_mark_check(const high_mark *peak, const software *runs, const image_keys *keys) {
    const high_mark least = high_mark_after(peak, runs->rank, keys);
    return (unsigned)(runs->rank < least.rank) << CHECK_EPOCH |
           (unsigned)(runs->counter < least.counter) << CHECK_COUNTER;
}

/* A sequence falls when a token that was made after another arrived is not above it. One device
 * does that only by losing its flash, and then starts at the bottom each time. Of two that take
 * turns, the one behind falls again and again, each time to a higher place. */
bool trail_shows_clone(sequence_trail *trail, const uint8_t token[SEQUENCE_SIZE],
                       int64_t nonce_made, int64_t now) {
    const bool rises = memcmp(token, trail->latest, SEQUENCE_SIZE) > 0;
    if (nonce_made < trail->arrived && trail->arrived <= now + CLOCK_TOLERANCE) {
        return false; /* it may have been made first, and delayed */
    }
    const bool is_clone = !rises && !pqb_all(trail->fell_to, 0, SEQUENCE_SIZE) &&
                          memcmp(token, trail->fell_to, SEQUENCE_SIZE) > 0;
    if (!rises) {
        memcpy(trail->fell_to, token, SEQUENCE_SIZE);
    }
    memcpy(trail->latest, token, SEQUENCE_SIZE);
    trail->arrived = now;
    return is_clone;
}

bool device_forget_clone(fleet *self, fleet_device *device) {
    if (!report_lock(self, device)) {
        return false;
    }
    device->report.failed &= ~(1 << CHECK_CLONE);
    device->report.trail = (sequence_trail){0};
    return report_save(self, device);
}
