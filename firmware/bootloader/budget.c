#include "firmware/bootloader/budget.h"

#include "firmware/bootloader/tickets.h"
#include "lib/crypto/bytes.h"
#include "lib/policy/cost.h"
#include "lib/store/retention.h"
#include "lib/store/tables.h"

enum {
    RETENTION_VERSION = 1
};
_Static_assert(sizeof(pqb_budget) <= PQB_RETAINED_BUDGET_SIZE, "it must fit");

void pqb_budget_load(pqb_boot *boot) {
    pqb_budget *budget = &boot->budget;
    boot->status.warm =
        boot->inputs.cause != PQB_CAUSE_POWER_ON &&
        pqb_retention_load(&boot->device, PQB_RETAINED_BUDGET, budget, sizeof *budget) &&
        budget->format_version == RETENTION_VERSION;
    if (boot->status.warm) {
        /* A boot that does not finish leaves nothing for the next one to spend again. */
        pqb_retention_wipe(&boot->device, PQB_RETAINED_BUDGET);
        pqb_tickets_end(boot);
    } else {
        pqb_fill(budget, 0, sizeof *budget);
        pqb_retention_wipe_all(&boot->device);
    }
}

static pqb_workload workload_of(const pqb_boot *boot) {
    const pqb_state *state = pqb_store_state(&boot->store);
    return (pqb_workload){
        state->image.prefix_size, (pqb_mldsa_set)boot->store.bundle.head.hybrid_set,
        pqb_tables_ready(state), boot->status.warm != 0, boot->device.port->costs};
}

static pqb_wake wake_of(const pqb_boot *boot) {
    return boot->status.warm ? PQB_WAKE_WARM : PQB_WAKE_COLD;
}

/* Predicts the costs, and adds this boot's allowance once. Another bundle's counters are cold. */
static void open_budget(pqb_boot *boot, pqb_costs *costs) {
    const pqb_workload workload = workload_of(boot);
    pqb_budget *budget = &boot->budget;
    const uint8_t *digest = pqb_store_state(&boot->store)->bundle.digest;
    pqb_cost_all(&workload, &boot->inputs.energy, costs);
    if (pqb_equal(budget->bundle, digest, sizeof budget->bundle) != PQB_VALID) {
        pqb_copy(budget->bundle, digest, sizeof budget->bundle);
        boot->status.warm = 0;
        boot->budget_open = false;
    }
    if (!boot->budget_open) {
        pqb_tickets_pay(boot, costs);
        pqb_policy_begin(&boot->store.bundle.head.policy, wake_of(boot), costs, &budget->counters);
        boot->budget_open = true;
    }
}

pqb_mode pqb_budget_choose(pqb_boot *boot) {
    pqb_costs costs;
    open_budget(boot, &costs);
    const pqb_situation situation = {
        boot->status.battery, pqb_store_threat(&boot->store, boot->inputs.threat), wake_of(boot)};
    const pqb_decision decision = pqb_policy_decide(&boot->store.bundle.head.policy, &situation,
                                                    &costs, &boot->budget.counters);
    const pqb_workload workload = workload_of(boot);
    boot->device.meter.predicted = pqb_cost_predict(&workload, decision.mode).instructions;
    boot->status.mode = (uint8_t)decision.mode;
    boot->status.why = (uint8_t)decision.why;
    return decision.mode;
}

/* Charges all that the meter has counted, less the re-check, which is paid for. */
static void pay_for_admission(pqb_boot *boot) {
    pqb_costs costs;
    open_budget(boot, &costs);
    pqb_charge_to(&boot->device, boot->device.charging);
    const pqb_cost cost = {pqb_charged(&boot->device), boot->device.meter.flash_read};
    const uint64_t spent = pqb_cost_nanojoules(cost, &boot->inputs.energy);
    const uint64_t paid = boot->status.mode != PQB_MODE_NONE ? costs.mode[boot->status.mode] : 0;
    pqb_policy_charge(&boot->store.bundle.head.policy, spent > paid ? spent - paid : 0,
                      &boot->budget.counters);
}

void pqb_budget_store(pqb_boot *boot) {
    pqb_budget *budget = &boot->budget;
    if (boot->updater.admission_ran) {
        pay_for_admission(boot);
    }
    boot->device.meter.tokens = budget->counters.tokens;
    boot->device.meter.overdraft = budget->counters.overdraft;
    budget->format_version = RETENTION_VERSION;
    pqb_retention_store(&boot->device, PQB_RETAINED_BUDGET, budget, sizeof *budget);
}
