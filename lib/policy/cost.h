/* The bootloader's prediction of what a boot costs, from reset to hand-off. */
#ifndef PQB_LIB_POLICY_COST_H
#define PQB_LIB_POLICY_COST_H

#include "lib/crypto/mldsa.h"
#include "lib/policy/policy.h"

typedef struct {
    uint32_t prefix_size; /* of the image: header, payload and optional TLVs */
    pqb_mldsa_set hybrid_set;
    bool prepared;                      /* whether the keys are */
    bool warm;                          /* whether there is retention RAM to authenticate */
    const struct pqb_cost_model *model; /* NULL for RV32IMAC with mapped flash */
} pqb_workload;

/* The instructions that verifying a signature adds to a boot. */
typedef struct {
    uint32_t ed25519;
    uint32_t mldsa44;
    uint32_t mldsa65;
    uint32_t mldsa87;
} pqb_check_costs;

extern const pqb_check_costs pqb_prepared_costs;
extern const pqb_check_costs pqb_streamed_costs;
extern const uint32_t pqb_sha512_cost; /* of 16 bytes */

/* What a re-check costs on a board, in instructions. */
typedef struct pqb_cost_model {
    uint32_t base;   /* start-up, journal, retention RAM, policy and hand-off */
    uint32_t loader; /* the part of that which is spent before the bootloader starts */
    uint32_t warm;
    uint32_t seal;
    uint32_t read_rate;     /* for each byte that the flash driver reads */
    uint32_t bytewise_copy; /* for each byte of a signature that is not aligned to 4 */
    /* For each 16 bytes. */
    uint32_t poly1305_rate;
    uint32_t sha256_rate;
    const uint32_t *sha512_rate;      /* it depends on which kernel is linked */
    const pqb_check_costs *checks[2]; /* streamed, then prepared */
} pqb_cost_model;

/* The fields that the kernels for RV32IMAC decide. */
#define PQB_RV32_KERNEL_COSTS                                                                      \
    .warm = 15800, .seal = 35000, .poly1305_rate = 123, .sha256_rate = 881,                        \
    .sha512_rate = &pqb_sha512_cost

typedef struct {
    uint32_t instructions;
    uint32_t flash_bytes;
} pqb_cost;

/* The prediction holds for images of up to 32 MiB. */
pqb_cost pqb_cost_predict(const pqb_workload *workload, pqb_mode mode);

/* About how much flash a verification reads of its key. */
uint32_t pqb_cost_ed25519_bytes(bool prepared);
uint32_t pqb_cost_mldsa_bytes(pqb_mldsa_set set, bool prepared);

uint64_t pqb_cost_nanojoules(pqb_cost cost, const pqb_energy_rates *rates);

/* The predicted energy of every mode, as the policy takes it. */
void pqb_cost_all(const pqb_workload *workload, const pqb_energy_rates *rates, pqb_costs *costs);

#endif
