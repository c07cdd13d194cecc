/* Runs the end of the `locked` hand-off on a core whose entry 1 will not take its configuration,
 * with an answer in the mailbox. */
#include "arch/riscv/csr.h"
#include "arch/riscv/handoff.h"
#include "arch/riscv/stop.h"
#include "ports/qemu-common/drivers.h"
#include "ports/qemu-virt/map.h"

const pqb_port pqb_this_port = {.pmp_failed = pqb_harness_pmp_failed};

int main(void) {
    static pqb_pmp_registers wanted = {.config = {0, PQB_PMP_LOCKED | PQB_ACCESS_READ}};
    static uint32_t instructions;
    pqb_mailbox *mailbox = &((pqb_shared *)VIRT_SHARED)->mailbox;
    mailbox->magic = PQB_MAILBOX_ANSWERED;
    PQB_CSR_WRITE(pmpcfg0, PQB_PMP_LOCKED << 8);
    pqb_handoff_locked((uintptr_t)pqb_harness_power_off, &instructions, &wanted, mailbox,
                       mailbox + 1);
}
