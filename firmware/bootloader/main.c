/* The bootloader, on any RISC-V board. */
#include "arch/riscv/handoff.h"
#include "arch/riscv/stop.h"
#include "firmware/bootloader/boot.h"
#include "firmware/bootloader/faults.h"
#include "firmware/bootloader/recover.h"
#include "firmware/bootloader/resident.h"
#include "firmware/bootloader/tickets.h"
#include "firmware/monitor/monitor.h"
#include "firmware/wake/path.h"
#include "lib/crypto/bytes.h"

/* Each use is a reading of its own. */
static inline __attribute__((always_inline)) pqb_handoff read_handoff(void) {
    return (pqb_handoff)*pqb_this_port.handoff;
}

/* Writes the plan without its lock bits, which would hide the secret from the services too. `seen`
 * takes the registers as they read back, with the lock bits that the hand-off will set. */
__attribute__((noinline)) static bool protect(pqb_handoff handoff, bool trial,
                                              pqb_pmp_registers *seen) {
    pqb_memory_map map;
    pqb_pmp plan;
    pqb_pmp_registers unlocked;
    pqb_this_memory_map(&map);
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
    pqb_this_memory_map(&map);
    bool same = pqb_pmp_plan(&plan, &map, read_handoff(),
                             pqb_this_boot.store.journal.state.phase == PQB_PHASE_TRIAL);
    for (uint32_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        same = same && seen->address[i] == plan.address[i] && seen->config[i] == plan.config[i];
    }
    return same;
}

/* For what was decided before, so that only a glitch makes it false. */
static inline __attribute__((always_inline)) void confirm(bool holds) {
    if (!holds) {
        pqb_stop_fault();
    }
    pqb_barrier();
}

/* Where the image's first instruction is, on a board that does not map or copy it by itself. */
static uintptr_t usual_entry(const pqb_boot *boot) {
    const pqb_port *port = &pqb_this_port;
    if (port->load != NULL) {
        return (uintptr_t)port->load + boot->entry - port->flash.layout->primary.offset;
    }
    return port->flash.mapped != NULL ? (uintptr_t)port->flash.mapped + boot->entry
                                      : PQB_START_IMPOSSIBLE;
}

static uintptr_t prepare_start(const pqb_boot *boot) {
    const pqb_boot_report report = {&boot->status, &boot->device.meter,
                                    pqb_store_state(&boot->store)->image.size, usual_entry(boot)};
    return pqb_this_port.prepare_start != NULL ? pqb_this_port.prepare_start(&report)
                                               : report.entry;
}

static _Noreturn void start(uintptr_t entry, pqb_handoff handoff, const pqb_pmp_registers *pmp) {
    pqb_mailbox *mailbox = &pqb_this_port.shared->mailbox;
    const pqb_status *status = &pqb_this_boot.status;
    if (entry != PQB_START_NOTHING && status->trial) {
        pqb_this_port.watchdog_start(status->watchdog_seconds);
    }
    confirm(pqb_this_boot.verifier.cleared == PQB_VALID);
    if (handoff == PQB_HANDOFF_LOCKED) {
        confirm(read_handoff() == PQB_HANDOFF_LOCKED);
        /* Even with no application to start, an answer stands only once the lock has held. */
        pqb_handoff_locked(entry != PQB_START_NOTHING ? entry : (uintptr_t)pqb_stop_power_off,
                           pqb_this_port.instructions_at_handoff, pmp, mailbox, mailbox + 1);
    }
    if (entry == PQB_START_NOTHING) {
        pqb_stop_power_off();
    }
    confirm(read_handoff() == PQB_HANDOFF_MONITOR);
    pqb_monitor_start(entry);
}

/* Returns only if the board cannot run the image. It has its own frame, which the boot's deepest
 * calls then do not lie under. */
__attribute__((noinline)) static void hand_off(pqb_boot *boot) {
    const pqb_handoff handoff = read_handoff();
    pqb_shared *shared = pqb_this_port.shared;
    pqb_pmp_registers pmp;
    confirm(pqb_this_boot.verifier.cleared == PQB_VALID);
    if (!protect(handoff, boot->status.trial, &pmp) || !is_as_planned(&pmp)) {
        pqb_stop_pmp_failed();
    }
    boot->status.handoff = (uint8_t)handoff;
    pqb_boot_forget_other_image(boot, shared);
    const pqb_service services = pqb_services_behind(&pmp);
    pqb_service_answer_mailbox(&services);
    pqb_tickets_issue(boot);
    pqb_copy(&shared->status, &boot->status, sizeof boot->status);
    pqb_copy(&shared->layout, pqb_this_port.flash.layout, sizeof shared->layout);

    const uintptr_t entry = prepare_start(boot);
    if (entry != PQB_START_IMPOSSIBLE) {
        pqb_faults_pause(boot);
        start(entry, handoff, &pmp);
    }
    /* An answer would vouch for a hand-off that does not happen. */
    pqb_wipe(&shared->mailbox, sizeof shared->mailbox);
    if (boot->status.trial) {
        pqb_stop_fault(); /* which reverts it */
    }
}

__attribute__((noinline)) static void report_refusal(const pqb_boot *boot) {
    const pqb_boot_report report = {&boot->status, &boot->device.meter, 0, PQB_START_NOTHING};
    if (pqb_this_port.refused != NULL) {
        pqb_this_port.refused(&report, pqb_can_recover());
    }
}

/* Not an instruction: it gives a number to the linker script or to scripts/size. */
#define EXPORT(name, value) __asm__(".globl " #name "\n.set " #name ", %0" : : "i"(value))

int main(void) {
    EXPORT(__scratch_size, sizeof(pqb_scratch));
    EXPORT(__port_steps, offsetof(pqb_port, begin));
    pqb_boot *boot = &pqb_this_boot;
    if (pqb_this_port.begin != NULL) {
        pqb_this_port.begin();
    }
    const pqb_inputs inputs = pqb_this_port.read_inputs();
    pqb_wake_try(&inputs);
    if (pqb_boot_run(boot, pqb_this_scratch(), &pqb_this_port, &inputs) == PQB_OK &&
        !inputs.recovery) {
        hand_off(boot);
    }
    report_refusal(boot);
    pqb_recover(boot);
    return 0;
}
