/* Control and status registers (RISC-V privileged specification, 3.1). */
#ifndef PQB_ARCH_CSR_H
#define PQB_ARCH_CSR_H

#include <stdint.h>

#define PQB_CSR_READ(csr)                                                                          \
    __extension__({                                                                                \
        uintptr_t pqb_csr_value;                                                                   \
        __asm__ volatile("csrr %0, " #csr : "=r"(pqb_csr_value));                                  \
        pqb_csr_value;                                                                             \
    })
#define PQB_CSR_WRITE(csr, value)                                                                  \
    __asm__ volatile("csrw " #csr ", %0" : : "r"((uintptr_t)(value)) : "memory")

#define PQB_MCAUSE_INTERRUPT (~(UINTPTR_MAX >> 1))

enum {
    PQB_MSTATUS_MIE = 0x08,
    PQB_MSTATUS_MPIE = 0x80,
    PQB_MSTATUS_MPP = 0x1800,

    PQB_MCAUSE_FETCH_FAULT = 1,
    PQB_MCAUSE_ILLEGAL = 2,
    PQB_MCAUSE_LOAD_FAULT = 5,
    PQB_MCAUSE_STORE_FAULT = 7,
    PQB_MCAUSE_USER_ECALL = 8,
    PQB_MCAUSE_MACHINE_ECALL = 11,
};

#endif
