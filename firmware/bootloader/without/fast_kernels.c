/* What the checks cost with the kernels of rv32-small. */
#include "lib/policy/cost.h"

const pqb_check_costs pqb_prepared_costs = {0};
const pqb_check_costs pqb_streamed_costs = {3820000, 1667000, 2825000, 4887000};
const uint32_t pqb_sha512_cost = 1767;
