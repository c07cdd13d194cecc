/* The registers that the monitor reads for an application, on a core with the standard counters. */
#include "arch/riscv/csr.h"
#include "firmware/monitor/virtual_core.h"

#define PASS_THROUGH(number)                                                                       \
    case number:                                                                                   \
        *value = PQB_CSR_READ(number);                                                             \
        return true

bool pqb_plain_csr_read(uint32_t number, uintptr_t *value) {
    switch (number) {
        PASS_THROUGH(0x301); /* misa */
        PASS_THROUGH(0x344); /* mip */
        PASS_THROUGH(0xB00); /* mcycle */
        PASS_THROUGH(0xB02); /* minstret */
        PASS_THROUGH(0xC00); /* cycle */
        PASS_THROUGH(0xC02); /* instret */
        PASS_THROUGH(0xF11); /* mvendorid */
        PASS_THROUGH(0xF12); /* marchid */
        PASS_THROUGH(0xF13); /* mimpid */
        PASS_THROUGH(0xF14); /* mhartid */
    default:
        break;
    }
    /* The counters' upper halves, which only RV32 has. */
    switch (sizeof *value == 4 ? number : 0) {
        PASS_THROUGH(0xB80);
        PASS_THROUGH(0xB82);
        PASS_THROUGH(0xC80);
        PASS_THROUGH(0xC82);
    default:
        return false;
    }
}
