/* The wake stage's traps behind a wake program under the `monitor` hand-off. */
#include "arch/riscv/vectors.inc"

    vectors pqb_wake_vectors, pqb_wake_vector
    mtvec_value pqb_wake_mtvec, pqb_wake_vectors
