/* Included ahead of the monitor's sources, so that they run on the host over these registers. */
#ifndef PQB_TESTS_FUZZ_MOCK_CSR_H
#define PQB_TESTS_FUZZ_MOCK_CSR_H

#include "arch/riscv/csr.h"

/* The monitor may write only the first two. */
typedef struct {
    uintptr_t mepc;
    uintptr_t mie;
    uintptr_t mcause;
} mock_registers;

extern mock_registers mock_csr;

/* By the register's name or number, as the source spells it. */
uintptr_t mock_csr_read(const char *name);
void mock_csr_write(const char *name, uintptr_t value);

#undef PQB_CSR_READ
#undef PQB_CSR_WRITE
#define PQB_CSR_READ(csr) mock_csr_read(#csr)
#define PQB_CSR_WRITE(csr, value) mock_csr_write(#csr, value)

#endif
