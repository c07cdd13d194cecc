/* The result of a signature or MAC check. */
#ifndef PQB_LIB_CRYPTO_VERDICT_H
#define PQB_LIB_CRYPTO_VERDICT_H

/* Success has many bits set and clear, so that no cleared or half-written register passes for it.
 * Compare with PQB_VALID only: every other value is a refusal. */
typedef enum {
    PQB_INVALID = 0,
    PQB_VALID = 0x5AC36000, /* RISC-V loads it with one instruction */
} pqb_verdict;

#endif
