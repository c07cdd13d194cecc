#include "firmware/wake/path.h"

#include "arch/riscv/handoff.h"
#include "arch/riscv/stop.h"
#include "arch/riscv/wake_ram.h"
#include "lib/policy/policy.h"
#include "lib/store/ticket.h"
#include "pqboot/port/description.h"

static const pqb_wake_ram ram = {(uint8_t *)PQB_WAKE_DATA_ADDRESS, PQB_WAKE_ADDRESS,
                                 PQB_WAKE_CAPACITY, __riscv_xlen, PQB_WAKE_IN_LOADER};
#define ENTRY ((uintptr_t)PQB_WAKE_ADDRESS + PQB_WAKE_HEADER_SIZE)

/* Each use is a reading of its own. */
static inline __attribute__((always_inline)) pqb_handoff read_handoff(void) {
    return (pqb_handoff)*pqb_this_port.handoff;
}

/* For what only a glitch or a faulty port makes false. The reset leads to a full boot. */
static inline __attribute__((always_inline)) void confirm(bool holds) {
    if (!holds) {
        pqb_stop_fault();
    }
    pqb_barrier();
}

__attribute__((noinline)) static void plan(pqb_pmp_registers *registers, const pqb_ticket *ticket) {
    pqb_memory_map map;
    pqb_pmp pmp;
    pqb_this_memory_map(&map);
    confirm(pqb_wake_plan(&pmp, &map, read_handoff(), &ram, ticket->size));
    for (uint32_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        registers->address[i] = pmp.address[i];
        registers->config[i] = pmp.config[i];
    }
}

/* Makes the plan, and writes it without its lock bits. */
__attribute__((noinline)) static void protect(pqb_pmp_registers *planned,
                                              const pqb_ticket *ticket) {
    pqb_pmp_registers unlocked;
    plan(planned, ticket);
    for (uint32_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        unlocked.address[i] = planned->address[i];
        unlocked.config[i] = planned->config[i] & (uint8_t)~PQB_PMP_LOCKED;
    }
    pqb_pmp_write(&unlocked);
}

/* Makes it a second time, and compares that with the first and with the registers. */
__attribute__((noinline)) static void confirm_protection(const pqb_pmp_registers *planned,
                                                         const pqb_ticket *ticket) {
    pqb_pmp_registers again;
    pqb_pmp_registers seen;
    plan(&again, ticket);
    pqb_pmp_read(&seen);
    for (uint32_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        confirm(seen.address[i] == again.address[i] && planned->config[i] == again.config[i] &&
                seen.config[i] == (again.config[i] & (uint8_t)~PQB_PMP_LOCKED));
    }
}

/* The rest of the status is still that of the last full boot. */
static void describe(pqb_status *status, const pqb_inputs *inputs) {
    status->cause = PQB_CAUSE_WAKE;
    status->warm = 1;
    status->battery = (uint8_t)pqb_min(inputs->battery, PQB_BATTERY_FULL);
    status->admission = 0;
    status->mode = PQB_MODE_SEALED;
    status->why = PQB_WHY_TICKET;
    status->failure = PQB_NO_FAILURE;
    status->update = PQB_UPDATE_NONE;
    status->may_check_in = 0;
    status->trial = 0;
    status->handoff = (uint8_t)read_handoff();
}

/* A skipped load before a call through a pointer would jump to whatever its register held, which
 * must be no address in the application's RAM. */
static inline __attribute__((always_inline)) void forget_addresses(void) {
    __asm__ volatile("li a3, 0; li a4, 0; li a5, 0" : : : "a3", "a4", "a5", "memory");
}

/* The constant is made by hand, because gcc would otherwise take an earlier result for it, which a
 * skipped branch makes the same as this one. */
static inline __attribute__((always_inline)) bool is_valid(pqb_verdict verdict) {
    uint32_t valid = 0;
    __asm__ volatile("li %0, %1" : "=r"(valid) : "i"(PQB_VALID) : "memory");
    return (uint32_t)verdict == valid;
}

__attribute__((noinline)) static void prepare_start(pqb_device *device, const pqb_inputs *inputs,
                                                    const pqb_ticket *ticket) {
    /* No trial has tested the program, and one that hung would never take an update. */
    pqb_this_port.watchdog_start(ticket->watchdog_seconds);
    pqb_charge_to(device, PQB_WORK_OTHER);
    pqb_status *status = &pqb_this_port.shared->status;
    const pqb_boot_report report = {status, &device->meter, 0, ENTRY};
    describe(status, inputs);
    forget_addresses();
    if (pqb_this_port.prepare_start != NULL) {
        (void)pqb_this_port.prepare_start(&report);
    }
}

void pqb_wake_try(const pqb_inputs *inputs) {
    pqb_device device;
    pqb_ticket_pass pass;
    pqb_pmp_registers pmp;
    pqb_fill(&device, 0, sizeof device);
    pqb_device_init(&device, &pqb_this_port, NULL);
    pass.cleared = PQB_INVALID;
    if (pqb_ticket_use(&device, inputs, &ram, &pass) != PQB_VALID) {
        return;
    }
    prepare_start(&device, inputs, &pass.ticket);
    protect(&pmp, &pass.ticket);
    confirm_protection(&pmp, &pass.ticket);
    confirm(is_valid(pass.cleared));
    if (read_handoff() == PQB_HANDOFF_LOCKED) {
        confirm(read_handoff() == PQB_HANDOFF_LOCKED);
        if (PQB_WAKE_IN_LOADER) {
            pqb_mailbox *mailbox = &pqb_this_port.shared->mailbox;
            pqb_handoff_locked(ENTRY, NULL, &pmp, mailbox, mailbox);
        }
        pqb_handoff_wake_locked(ENTRY, pqb_this_port.instructions_at_handoff, &pmp);
    }
    confirm(read_handoff() == PQB_HANDOFF_MONITOR);
    pqb_handoff_wake_monitor(ENTRY, pqb_this_port.instructions_at_handoff);
}
