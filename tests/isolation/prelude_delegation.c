/* On a core with S-mode, leaves registers that a reset need not clear: every trap is delegated, and
 * paging is on, with no valid page. */
#include "arch/riscv/csr.h"

int main(void) {
    PQB_CSR_WRITE(medeleg, UINTPTR_MAX);
    PQB_CSR_WRITE(mideleg, UINTPTR_MAX);
    PQB_CSR_WRITE(satp, 0x80000000U);
    return 0;
}
