#include "firmware/wake/path.h"

#include "arch/riscv/handoff.h"
#include "arch/riscv/stop.h"
#include "arch/riscv/wake_ram.h"
#include "lib/policy/policy.h"
#include "lib/store/ticket.h"
#include "pqboot/port/description.h"

enum {
    FULL_BATTERY = 100
};

static const pqb_wake_ram ram = {(uint8_t *)PQB_WAKE_DATA_ADDRESS, PQB_WAKE_ADDRESS,
                                 PQB_WAKE_CAPACITY, __riscv_xlen};
#define ENTRY ((uintptr_t)PQB_WAKE_ADDRESS + PQB_WAKE_HEADER_SIZE)

/* Each use is a reading of its own. */
static inline __attribute__((always_inline)) pqb_handoff read_handoff(void) {
    return (pqb_handoff)*pqb_this_port.handoff;
}

/* For what was decided before, so that only a glitch makes it false. */
static inline __attribute__((always_inline)) void confirm(bool holds) {
    if (!holds) {
        pqb_stop_fault();
    }
    pqb_barrier();
}

/* The registers of the wake plan, with or without their lock bits. */
__attribute__((noinline)) static bool plan(pqb_pmp_registers *registers, const pqb_ticket *ticket,
                                           uint8_t mask) {
    pqb_memory_map map;
    pqb_pmp pmp;
    pqb_this_memory_map(&map);
    const bool planned = pqb_wake_plan(&pmp, &map, read_handoff(), &ram, ticket->size);
    for (uint32_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        registers->address[i] = pmp.address[i];
        registers->config[i] = pmp.config[i] & mask;
    }
    return planned;
}

/* Writes the plan without its lock bits. Then it makes the plan again, with them, as `wanted`, and
 * compares that with what the registers hold. */
__attribute__((noinline)) static bool protect(const pqb_ticket *ticket, pqb_pmp_registers *wanted) {
    pqb_pmp_registers seen;
    if (!plan(&seen, ticket, (uint8_t)~PQB_PMP_LOCKED)) {
        return false;
    }
    pqb_pmp_write(&seen);
    pqb_pmp_read(&seen);
    bool same = plan(wanted, ticket, UINT8_MAX);
    const uint8_t lock = read_handoff() == PQB_HANDOFF_LOCKED ? PQB_PMP_LOCKED : 0;
    for (uint32_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        /* An entry that is off, and has no address, need not be locked. */
        const bool is_used = (seen.address[i] | seen.config[i]) != 0;
        same = same && seen.address[i] == wanted->address[i] &&
               (seen.config[i] | (is_used ? lock : wanted->config[i] & lock)) == wanted->config[i];
    }
    return same;
}

/* The rest of the status is still that of the last full boot. */
static void describe(pqb_status *status, const pqb_inputs *inputs) {
    status->cause = PQB_CAUSE_WAKE;
    status->warm = 1;
    status->battery = (uint8_t)pqb_min(inputs->battery, FULL_BATTERY);
    status->admission = 0;
    status->mode = PQB_MODE_SEALED;
    status->why = PQB_WHY_TICKET;
    status->failure = PQB_NO_FAILURE;
    status->update = PQB_UPDATE_NONE;
    status->may_check_in = 0;
    status->trial = 0;
    status->handoff = (uint8_t)read_handoff();
}

static bool prepare_start(pqb_device *device, const pqb_inputs *inputs) {
    pqb_status *status = &pqb_this_port.shared->status;
    const pqb_boot_report report = {status, &device->meter, 0, ENTRY};
    describe(status, inputs);
    pqb_charge_to(device, PQB_WORK_OTHER);
    return pqb_this_port.prepare_start == NULL || pqb_this_port.prepare_start(&report) == ENTRY;
}

void pqb_wake_try(const pqb_inputs *inputs) {
    pqb_device device;
    pqb_ticket_pass pass;
    pqb_pmp_registers pmp;
    pqb_fill(&device, 0, sizeof device);
    pqb_device_init(&device, &pqb_this_port, NULL);
    pass.cleared = PQB_INVALID;
    if (pqb_ticket_use(&device, inputs, &ram, &pass) != PQB_VALID ||
        !prepare_start(&device, inputs) || !protect(&pass.ticket, &pmp)) {
        return;
    }
    /* No trial has tested the program, and one that hung would never take an update. */
    pqb_this_port.watchdog_start(pass.ticket.watchdog_seconds);
    confirm(pass.cleared == PQB_VALID);
    if (read_handoff() == PQB_HANDOFF_LOCKED) {
        confirm(read_handoff() == PQB_HANDOFF_LOCKED);
        pqb_handoff_wake_locked(ENTRY, pqb_this_port.instructions_at_handoff, &pmp);
    }
    confirm(read_handoff() == PQB_HANDOFF_MONITOR);
    pqb_handoff_wake_monitor(ENTRY, pqb_this_port.instructions_at_handoff);
}
