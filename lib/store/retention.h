/* The retention RAM that is hidden from the application. It outlives sleep and resets, but not a
 * power cut, so each value in it is followed by a MAC. A port without any loads nothing. */
#ifndef PQB_LIB_STORE_RETENTION_H
#define PQB_LIB_STORE_RETENTION_H

#include "lib/store/device.h"

/* The table that hands it out: an entry's name, the most bytes of its value, and its MAC's use.
 * Only the bootloader that wrote an entry reads it, so entries may be added or moved. */
#define PQB_RETENTION_TABLE(ENTRY)                                                                 \
    ENTRY(BUDGET, 48, PQB_USE_RETENTION)      /* the policy's counters */                          \
    ENTRY(TICKET, 40, PQB_USE_TICKET)         /* what lets a wake program run */                   \
    ENTRY(CHECKIN, 176, PQB_USE_PENDING)      /* what opens the awaited response, or the chain */  \
    ENTRY(UNRAISED, 0, PQB_USE_PENDING)       /* a mark: see pqb_store_mark_unraised */            \
    ENTRY(SEQUENCE, 48, PQB_USE_RANDOM_INDEX) /* the services' counter and seed */

#define PQB_RETAINED_NAME(name, size, use) PQB_RETAINED_##name,
typedef enum {
    PQB_RETENTION_TABLE(PQB_RETAINED_NAME)
} pqb_retained;

#define PQB_RETAINED_SIZE(name, size, use) PQB_RETAINED_##name##_SIZE = (size),
enum {
    PQB_RETENTION_TABLE(PQB_RETAINED_SIZE)
};

/* Where an entry's value starts, or NULL if the port has no retention RAM. */
uint8_t *pqb_retention_at(const pqb_device *device, pqb_retained entry);

/* Whether `value` now holds what pqb_retention_store stored. If not, it may hold anything. */
bool pqb_retention_load(const pqb_device *device, pqb_retained entry, void *value, uint32_t size);

void pqb_retention_store(const pqb_device *device, pqb_retained entry, const void *value,
                         uint32_t size);

void pqb_retention_wipe(const pqb_device *device, pqb_retained entry);
void pqb_retention_wipe_all(const pqb_device *device);

#endif
