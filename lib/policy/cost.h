/* The bootloader's prediction of what a boot costs, from reset to hand-off. */
#ifndef PQB_LIB_POLICY_COST_H
#define PQB_LIB_POLICY_COST_H

#include "lib/crypto/mldsa.h"
#include "lib/policy/policy.h"
#include "pqboot/port/costs.h"

typedef struct {
    uint32_t prefix_size; /* of the image: header, payload and optional TLVs */
    pqb_mldsa_set hybrid_set;
    bool prepared;               /* whether the keys are */
    bool warm;                   /* whether there is retention RAM to authenticate */
    const pqb_cost_model *model; /* NULL for RV32IMAC with mapped flash */
} pqb_workload;

typedef struct {
    uint32_t instructions;
    uint32_t flash_bytes;
} pqb_cost;

/* The prediction holds for images of up to 32 MiB. */
pqb_cost pqb_cost_predict(const pqb_workload *workload, pqb_mode mode);

/* The same for a wake into a wake program of this size. `model` may be NULL, as in a workload. */
pqb_cost pqb_cost_wake(const pqb_cost_model *model, uint32_t size);

/* About how much flash a verification reads of its key. */
uint32_t pqb_cost_ed25519_bytes(bool prepared);
uint32_t pqb_cost_mldsa_bytes(pqb_mldsa_set set, bool prepared);

uint64_t pqb_cost_nanojoules(pqb_cost cost, const pqb_energy_rates *rates);

/* The predicted energy of every mode, as the policy takes it. */
void pqb_cost_all(const pqb_workload *workload, const pqb_energy_rates *rates, pqb_costs *costs);

#endif
