/* Apart from lib/policy/cost.c, so that a build with other kernels can link its own. */
#include "lib/policy/cost.h"

const pqb_check_costs pqb_prepared_costs = {473000, 280000, 355000, 512000};
const pqb_check_costs pqb_streamed_costs = {1720000, 1520000, 2610000, 4580000};
const uint32_t pqb_sha512_cost = 1413;
