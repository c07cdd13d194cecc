/* In place of core/check_costs.c: what signatures cost with the portable kernels. */
#include "core/cost.h"

const pqb_check_costs pqb_prepared_costs = {0};
const pqb_check_costs pqb_streamed_costs = {3820000, 1667000, 2825000, 4887000};
