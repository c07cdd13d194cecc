/* The bootloader, on any RISC-V board. */
#include "arch/riscv/handoff.h"
#include "firmware/bootloader/boot.h"
#include "firmware/bootloader/resident.h"
#include "firmware/monitor/monitor.h"
#include "lib/crypto/bytes.h"

/* Writes the plan without its lock bits, which would hide the secret from the services too. `seen`
 * takes the registers as they read back, with the lock bits that the hand-off will set. */
__attribute__((noinline)) static bool protect(pqb_handoff handoff, bool trial,
                                              pqb_pmp_registers *seen) {
    pqb_memory_map map;
    pqb_pmp plan;
    pqb_pmp_registers unlocked;
    pqb_platform.memory_map(pqb_platform.port->flash.layout, &map);
    if (!pqb_pmp_plan(&plan, &map, handoff, trial)) {
        return false;
    }
    for (uint32_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        unlocked.address[i] = plan.address[i];
        unlocked.config[i] = plan.config[i] & (uint8_t)~PQB_PMP_LOCKED;
    }
    pqb_pmp_write(&unlocked);
    pqb_pmp_read(seen);
    seen->count = PQB_PMP_ENTRIES;
    for (uint32_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        if (seen->address[i] != unlocked.address[i] || seen->config[i] != unlocked.config[i]) {
            return false;
        }
        seen->config[i] |= plan.config[i] & PQB_PMP_LOCKED;
    }
    return true;
}

/* Makes the plan a second time, from the fuses and the journal's state, and compares. */
__attribute__((noinline)) static bool is_as_planned(const pqb_pmp_registers *seen) {
    pqb_memory_map map;
    pqb_pmp plan;
    pqb_platform.memory_map(pqb_platform.port->flash.layout, &map);
    bool same = pqb_pmp_plan(&plan, &map, pqb_platform.read_handoff(),
                             pqb_this_boot.store.journal.state.phase == PQB_PHASE_TRIAL);
    for (uint32_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        same = same && seen->address[i] == plan.address[i] && seen->config[i] == plan.config[i];
    }
    return same;
}

/* For what was decided before, so that only a glitch makes it false. */
static inline __attribute__((always_inline)) void confirm(bool holds) {
    if (!holds) {
        pqb_board_trap();
    }
    pqb_barrier();
}

/* Its own frame, which the boot's deepest calls then do not lie under. */
__attribute__((noinline)) static _Noreturn void hand_off(pqb_boot *boot) {
    const pqb_handoff handoff = pqb_platform.read_handoff();
    pqb_shared *shared = pqb_platform.shared;
    pqb_pmp_registers pmp;
    confirm(pqb_this_boot.verifier.cleared == PQB_VALID);
    if (!protect(handoff, boot->status.trial, &pmp) || !is_as_planned(&pmp)) {
        pqb_board_pmp_failed();
    }
    boot->status.handoff = (uint8_t)handoff;
    pqb_boot_forget_other_image(boot, shared);
    const pqb_service services = pqb_services_behind(&pmp);
    pqb_service_answer_mailbox(&services);
    pqb_copy(&shared->status, &boot->status, sizeof boot->status);
    pqb_copy(&shared->layout, boot->device.layout, sizeof shared->layout);

    const uintptr_t entry = pqb_platform.prepare_start(boot);
    if (entry != 0 && boot->status.trial) {
        pqb_platform.watchdog_start(boot->status.watchdog_seconds);
    }
    confirm(pqb_this_boot.verifier.cleared == PQB_VALID);
    if (handoff == PQB_HANDOFF_LOCKED) {
        confirm(pqb_platform.read_handoff() == PQB_HANDOFF_LOCKED);
        /* Even with no application to start, an answer stands only once the lock has held. */
        pqb_handoff_locked(entry != 0 ? entry : (uintptr_t)pqb_board_power_off,
                           pqb_platform.instructions, &pmp, &shared->mailbox, &shared->mailbox + 1);
    }
    if (entry == 0) {
        pqb_board_power_off();
    }
    confirm(pqb_platform.read_handoff() == PQB_HANDOFF_MONITOR);
    pqb_monitor_start(entry);
}

int main(void) {
    pqb_boot *boot = &pqb_this_boot;
    pqb_platform.stop_bus_masters();
    const pqb_inputs inputs = pqb_platform.read_inputs();
    if (pqb_boot_run(boot, &pqb_this_work.scratch, pqb_platform.port, &inputs) == PQB_OK &&
        !inputs.recovery) {
        hand_off(boot);
    }
    pqb_platform.recover(boot);
    return 0;
}
