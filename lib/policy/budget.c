#include "lib/policy/budget.h"

#include "lib/crypto/bytes.h"
#include "lib/policy/cost.h"
#include "lib/store/tables.h"

enum {
    RETENTION_VERSION = 1
};
_Static_assert(sizeof(pqb_retained) + PQB_DERIVED_SIZE <= PQB_RETENTION_SERVICES, "it must fit");

static void authenticate(const pqb_boot *boot, uint8_t mac[PQB_DERIVED_SIZE]) {
    pqb_derive(mac, boot->port->secret, PQB_USE_RETENTION, &boot->retained, sizeof boot->retained);
}

void pqb_budget_load(pqb_boot *boot) {
    uint8_t *ram = boot->port->retention;
    pqb_retained *retained = &boot->retained;
    if (ram == NULL) {
        return;
    }
    if (boot->inputs.cause != PQB_CAUSE_POWER_ON) {
        uint8_t mac[PQB_DERIVED_SIZE];
        pqb_copy(retained, ram, sizeof *retained);
        authenticate(boot, mac);
        boot->status.warm = pqb_equal(mac, ram + sizeof *retained, sizeof mac) == PQB_VALID &&
                            retained->format_version == RETENTION_VERSION;
    }
    if (!boot->status.warm) {
        pqb_fill(retained, 0, sizeof *retained);
    }
    /* A boot that does not finish leaves nothing for the next one to spend again. */
    pqb_wipe(ram, boot->status.warm ? PQB_RETENTION_SERVICES : PQB_RETENTION_SIZE);
}

pqb_threat pqb_threat_now(const pqb_boot *boot) {
    const uint32_t sensed = pqb_min(boot->inputs.threat, PQB_THREAT_HIGH);
    return (pqb_threat)(sensed > boot->state.threat ? sensed : boot->state.threat);
}

void pqb_show_state(const pqb_boot *boot, pqb_status *status) {
    const pqb_state *state = &boot->state;
    status->threat = (uint8_t)pqb_threat_now(boot);
    status->stored_threat = state->threat;
    const uint8_t lasting = state->phase == PQB_PHASE_IDLE ? state->threat : state->trial_threat;
    status->noted_threat = state->raised ? lasting : (uint8_t)PQB_THREAT_LOW;
    status->rejections = state->rejection.count;
    status->last_failure = state->last_failure;
}

static pqb_workload workload_of(const pqb_boot *boot) {
    return (pqb_workload){boot->state.image.prefix_size,
                          (pqb_mldsa_set)boot->bundle.head.hybrid_set, pqb_tables_ready(boot),
                          boot->status.warm != 0, boot->port->costs};
}

static pqb_wake wake_of(const pqb_boot *boot) {
    return boot->status.warm ? PQB_WAKE_WARM : PQB_WAKE_COLD;
}

/* Predicts the costs, and adds this boot's allowance once. Another bundle's counters are cold. */
static void open_budget(pqb_boot *boot, pqb_costs *costs) {
    const pqb_workload workload = workload_of(boot);
    pqb_retained *retained = &boot->retained;
    pqb_cost_all(&workload, &boot->inputs.energy, costs);
    if (pqb_equal(retained->bundle, boot->state.bundle.digest, sizeof retained->bundle) !=
        PQB_VALID) {
        pqb_copy(retained->bundle, boot->state.bundle.digest, sizeof retained->bundle);
        boot->status.warm = 0;
        boot->budget_open = false;
    }
    if (!boot->budget_open) {
        pqb_policy_begin(&boot->bundle.head.policy, wake_of(boot), costs, &retained->counters);
        boot->budget_open = true;
    }
}

pqb_mode pqb_budget_choose(pqb_boot *boot) {
    pqb_costs costs;
    open_budget(boot, &costs);
    const pqb_situation situation = {boot->status.battery, pqb_threat_now(boot), wake_of(boot)};
    const pqb_decision decision =
        pqb_policy_decide(&boot->bundle.head.policy, &situation, &costs, &boot->retained.counters);
    const pqb_workload workload = workload_of(boot);
    boot->meter.predicted = pqb_cost_predict(&workload, decision.mode).instructions;
    boot->status.mode = (uint8_t)decision.mode;
    boot->status.why = (uint8_t)decision.why;
    return decision.mode;
}

/* Charges all that the meter has counted, less the re-check, which is paid for. */
static void pay_for_admission(pqb_boot *boot) {
    pqb_costs costs;
    open_budget(boot, &costs);
    pqb_charge_to(boot, boot->work);
    pqb_cost cost = {0, boot->meter.flash_read};
    for (unsigned work = 0; work < PQB_WORK_COUNT; work++) {
        cost.instructions += boot->meter.instructions[work];
    }
    const uint64_t spent = pqb_cost_nanojoules(cost, &boot->inputs.energy);
    const uint64_t paid = boot->status.mode != PQB_MODE_NONE ? costs.mode[boot->status.mode] : 0;
    pqb_policy_charge(&boot->bundle.head.policy, spent > paid ? spent - paid : 0,
                      &boot->retained.counters);
}

void pqb_budget_store(pqb_boot *boot) {
    uint8_t *ram = boot->port->retention;
    pqb_retained *retained = &boot->retained;
    if (boot->status.admission) {
        pay_for_admission(boot);
    }
    boot->meter.tokens = retained->counters.tokens;
    boot->meter.overdraft = retained->counters.overdraft;
    if (ram != NULL) {
        retained->format_version = RETENTION_VERSION;
        pqb_copy(ram, retained, sizeof *retained);
        authenticate(boot, ram + sizeof *retained);
    }
}
