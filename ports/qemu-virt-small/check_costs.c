/* In place of lib/policy/check_costs.c: the costs with the portable kernels. */
#include "lib/policy/cost.h"

const pqb_check_costs pqb_prepared_costs = {0};
const pqb_check_costs pqb_streamed_costs = {3820000, 1667000, 2825000, 4887000};
const uint32_t pqb_sha512_cost = 1767;
