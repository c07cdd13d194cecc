/* Leaves an entry that the bootloader cannot change, and that opens everything to U-mode. */
#include "arch/riscv/csr.h"

int main(void) {
    PQB_CSR_WRITE(pmpaddr15, UINTPTR_MAX);
    PQB_CSR_WRITE(pmpcfg3, 0x9F000000U);
    return 0;
}
