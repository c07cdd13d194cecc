/* What the bootloader's work costs on a board, from which its energy budget predicts a boot. */
#ifndef PQBOOT_PORT_COSTS_H
#define PQBOOT_PORT_COSTS_H

#include <stdint.h>

/* The instructions that verifying a signature adds to a boot. */
typedef struct {
    uint32_t ed25519;
    uint32_t mldsa44;
    uint32_t mldsa65;
    uint32_t mldsa87;
} pqb_check_costs;

/* Those of the kernels that the bootloader is linked with. */
extern const pqb_check_costs pqb_prepared_costs;
extern const pqb_check_costs pqb_streamed_costs;
extern const uint32_t pqb_sha512_cost; /* of 16 bytes */

/* What a re-check costs on a board, in instructions. */
typedef struct {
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
    uint32_t wake_loader; /* what a wake into a wake program takes before the wake path begins */
} pqb_cost_model;

/* The fields that the kernels for RV32IMAC decide. */
#define PQB_RV32_KERNEL_COSTS                                                                      \
    .warm = 15800, .seal = 35000, .poly1305_rate = 123, .sha256_rate = 881,                        \
    .sha512_rate = &pqb_sha512_cost

#endif
