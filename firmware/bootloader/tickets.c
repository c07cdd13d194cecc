#include "firmware/bootloader/tickets.h"

#include "lib/format/ratchet_record.h"
#include "lib/policy/cost.h"
#include "lib/store/retention.h"

void pqb_tickets_end(pqb_boot *boot) {
    pqb_ticket ticket;
    pqb_ticket_peek(&boot->device, &ticket);
    pqb_retention_wipe(&boot->device, PQB_RETAINED_TICKET);
    /* Checking the seal would take the program. A false count moves the bucket only within its
     * bounds, and no mode falls under its floor. */
    boot->ticket_wakes = (uint16_t)pqb_min(ticket.used, ticket.wakes);
    boot->ticket_size = ticket.size;
}

void pqb_tickets_pay(pqb_boot *boot, const pqb_costs *costs) {
    if (boot->ticket_size != 0 && boot->status.warm) {
        const pqb_cost wake = pqb_cost_wake(boot->device.port->costs, boot->ticket_size);
        pqb_policy_pay_ticket(&boot->store.bundle.head.policy, costs, boot->ticket_wakes,
                              pqb_cost_nanojoules(wake, &boot->inputs.energy),
                              &boot->budget.counters);
    }
}

/* The MAC of the record in force stands for the whole state, with the image and the bundle. The
 * next record goes to the slot behind it in this boot, and to the next sector in any other. */
static void watch_flash(const pqb_boot *boot, uint32_t watched[PQB_TICKET_WATCHES]) {
    const pqb_layout *layout = boot->device.layout;
    const pqb_journal *journal = &boot->store.journal;
    const pqb_region live = journal->live;
    const uint32_t next_slot =
        live.offset + ((live.size - 1) / journal->slot_size + 1) * journal->slot_size;
    const uint32_t next_sector = pqb_round_up(live.offset + live.size, layout->sector_size);
    watched[0] = live.offset + journal->head.length - PQB_TICKET_WATCH_SIZE;
    watched[1] = pqb_min(next_slot, next_sector - PQB_TICKET_WATCH_SIZE);
    watched[2] =
        next_sector < pqb_ratchet_region(layout).offset ? next_sector : layout->journal.offset;
    /* A request to install. */
    watched[3] = layout->secondary.offset + layout->secondary.size - PQB_TRAILER_MAGIC_SIZE;
}

void pqb_tickets_issue(pqb_boot *boot) {
    pqb_wake_program *program = &boot->verifier.wake;
    const pqb_policy *policy = &boot->store.bundle.head.policy;
    const pqb_state *state = pqb_store_state(&boot->store);
    if (program->size != 0 && state->phase == PQB_PHASE_IDLE && boot->store.journal.settled &&
        pqb_store_threat(&boot->store, boot->inputs.threat) == PQB_THREAT_LOW) {
        pqb_ticket ticket = {.offset = program->offset,
                             .rank = state->bundle.rank,
                             .counter = state->counter,
                             .size = (uint16_t)program->size,
                             .battery_limit = (uint16_t)pqb_policy_sealed_below(policy),
                             .wakes = (uint16_t)pqb_policy_ticket_wakes(policy),
                             .watchdog_seconds = policy->watchdog_seconds};
        if (ticket.wakes != 0 && boot->budget.counters.battery < ticket.battery_limit) {
            watch_flash(boot, ticket.watched);
            pqb_ticket_issue(&boot->device, &ticket, program->tag);
        }
    }
    pqb_wipe(program, sizeof *program);
}
