#include "arch/riscv/pmp.h"

#include "crypto/bytes.h"

static bool add_entry(pqb_pmp *pmp, uint32_t *used, uint32_t address, uint32_t config) {
    if (*used == PQB_PMP_ENTRIES) {
        return false;
    }
    pmp->address[*used] = address;
    pmp->config[(*used)++] = (uint8_t)(config | PQB_PMP_LOCKED);
    return true;
}

bool pqb_pmp_plan(pqb_pmp *pmp, const pqb_pmp_range *ranges, uint32_t count) {
    pqb_fill(pmp, 0, sizeof *pmp);
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pqb_pmp_range *range = &ranges[i];
        const uint32_t size = range->end - range->start;
        if (range->end <= range->start || (range->start | range->end) % 4 != 0 ||
            (i > 0 && range->start < ranges[i - 1].end)) {
            return false;
        }
        /* A top-of-range entry starts at the address of the entry before it. */
        const bool follows = (used > 0 ? pmp->address[used - 1] : 0) == range->start >> 2;
        const bool natural = size >= 8 && (size & (size - 1)) == 0 && range->start % size == 0;
        const bool added =
            natural && !follows
                ? add_entry(pmp, &used, range->start >> 2 | (size / 8 - 1),
                            range->access | PQB_PMP_NAPOT)
                : (follows || add_entry(pmp, &used, range->start >> 2, PQB_PMP_NONE)) &&
                      add_entry(pmp, &used, range->end >> 2, range->access | PQB_PMP_TOR);
        if (!added) {
            return false;
        }
    }
    return true;
}
