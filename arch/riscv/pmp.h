/* Turning a list of address ranges into PMP registers (RISC-V privileged specification, 3.7). */
#ifndef PQB_ARCH_PMP_H
#define PQB_ARCH_PMP_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PQB_PMP_ENTRIES = 8,

    PQB_PMP_NONE = 0,
    PQB_PMP_READ = 0x01,
    PQB_PMP_WRITE = 0x02,
    PQB_PMP_EXECUTE = 0x04,
    PQB_PMP_TOR = 0x08,
    PQB_PMP_NAPOT = 0x18,
    PQB_PMP_LOCKED = 0x80,
};

typedef struct {
    uint32_t start;
    uint32_t end;
    uint8_t access;
} pqb_pmp_range;

typedef struct {
    uint32_t address[PQB_PMP_ENTRIES];
    _Alignas(4) uint8_t config[PQB_PMP_ENTRIES];
} pqb_pmp;

/* Makes locked entries, from entry 0 with no gaps. False unless the ranges are in order, do not
 * overlap, are aligned to 4 bytes and fit. */
bool pqb_pmp_plan(pqb_pmp *pmp, const pqb_pmp_range *ranges, uint32_t count);

#endif
