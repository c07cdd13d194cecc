#include "lib/policy/cost.h"

#include <stddef.h>

#include "lib/format/image.h"

/* Instructions, as `pqboot bench` and `pqboot run` count them. tests/figures/test_predictions.sh
 * fails when these fall out of date. */
static const pqb_cost_model usual = {.base = 176000,
                                     .bytewise_copy = 6,
                                     .checks = {&pqb_streamed_costs, &pqb_prepared_costs},
                                     PQB_RV32_KERNEL_COSTS};

enum {
    /* Flash bytes that every boot reads: the journal's headers, one record, the bundle's head. */
    BASE_BYTES = 1536,
    /* A comb reads one entry of its table for each addition. */
    ED25519_TABLE_BYTES = 74 * 96,

    /* A wake into a wake program: the instructions of its start-up, PMP plan and hand-off, those of
     * copying 16 bytes of mapped flash, and the bytes that its ticket watches. */
    WAKE_BASE = 22000,
    COPY_RATE = 12,
    WATCHED_BYTES = 128,
};

static uint32_t mldsa_instructions(const pqb_check_costs *checks, pqb_mldsa_set set) {
    switch (set) {
    case PQB_MLDSA_44:
        return checks->mldsa44;
    case PQB_MLDSA_65:
        return checks->mldsa65;
    default:
        return checks->mldsa87;
    }
}

uint32_t pqb_cost_ed25519_bytes(bool prepared) {
    return prepared ? ED25519_TABLE_BYTES : 0;
}

uint32_t pqb_cost_mldsa_bytes(pqb_mldsa_set set, bool prepared) {
    return prepared ? pqb_mldsa_prepared_size(set) : pqb_mldsa_key_size(set);
}

static void add_mldsa(pqb_cost *cost, const pqb_cost_model *model, pqb_mldsa_set set,
                      bool prepared) {
    cost->instructions += mldsa_instructions(model->checks[prepared], set);
    cost->flash_bytes += pqb_cost_mldsa_bytes(set, prepared);
}

pqb_cost pqb_cost_predict(const pqb_workload *workload, pqb_mode mode) {
    const pqb_cost_model *model = workload->model != NULL ? workload->model : &usual;
    const uint32_t prefix = workload->prefix_size;
    const uint32_t pqc_tlv = PQB_TLV_HEADER_SIZE + pqb_mldsa_signature_size(PQB_MLDSA_87);
    const uint32_t signatures =
        PQB_TLV_HEADER_SIZE + pqb_mldsa_signature_size(workload->hybrid_set) + pqc_tlv;
    pqb_cost cost = {model->base + (workload->warm ? model->warm : 0), BASE_BYTES + prefix};
    if (mode == PQB_MODE_SEALED) {
        cost.instructions += model->seal + prefix / 16 * model->poly1305_rate;
    } else if (mode == PQB_MODE_PQC) {
        cost.instructions += prefix / 16 * *model->sha512_rate;
        cost.instructions +=
            (prefix + signatures - pqc_tlv) % 4 != 0 ? pqc_tlv * model->bytewise_copy : 0;
        cost.flash_bytes += pqc_tlv;
        add_mldsa(&cost, model, PQB_MLDSA_87, workload->prepared);
    } else {
        cost.instructions += (prefix + signatures) / 16 * model->sha256_rate +
                             model->checks[workload->prepared]->ed25519;
        cost.flash_bytes += signatures + pqb_cost_ed25519_bytes(workload->prepared);
        if (mode == PQB_MODE_HYBRID) {
            add_mldsa(&cost, model, workload->hybrid_set, workload->prepared);
        }
    }
    cost.instructions += cost.flash_bytes * model->read_rate;
    return cost;
}

pqb_cost pqb_cost_wake(const pqb_cost_model *model, uint32_t size) {
    model = model != NULL ? model : &usual;
    const uint32_t bytes = size + WATCHED_BYTES;
    const uint32_t copy = model->read_rate != 0 ? bytes * model->read_rate : size / 16 * COPY_RATE;
    return (pqb_cost){WAKE_BASE + model->wake_loader + model->seal +
                          size / 16 * model->poly1305_rate + copy,
                      bytes};
}

uint64_t pqb_cost_nanojoules(pqb_cost cost, const pqb_energy_rates *rates) {
    /* Dividing the counts first keeps the division to 32 bits, and errs by under 500 of each. */
    return (uint64_t)((cost.instructions + 500) / 1000) * rates->picojoules_per_instruction +
           (uint64_t)((cost.flash_bytes + 500) / 1000) * rates->picojoules_per_flash_byte;
}

void pqb_cost_all(const pqb_workload *workload, const pqb_energy_rates *rates, pqb_costs *costs) {
    const pqb_cost loader = {workload->model != NULL ? workload->model->loader : 0, 0};
    costs->loader = (uint32_t)pqb_cost_nanojoules(loader, rates);
    for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
        costs->mode[mode] = pqb_cost_nanojoules(pqb_cost_predict(workload, (pqb_mode)mode), rates);
    }
}
