/* The three parts of the AdaptivePQC-Boot paper's experiment. Each appends its account to `text`,
 * and returns a new object with its figures or fails with NULL. */
#ifndef PQB_HOST_LAB_PAPER_H
#define PQB_HOST_LAB_PAPER_H

#include <jansson.h>

#include "host/lab/lab.h"

/* The paper's energy for each mode, through the policy engine and the `paper` policy. */
json_t *paper_accounting(const energy_profile *profile, buffer *text);

/* Our signature checks alone, with twelve fresh keys, beside the paper's times. */
json_t *paper_signatures(const energy_profile *profile, buffer *text);

/* Whole boots of 256 KiB through the drain, under `paper` and `default`. */
json_t *paper_boots(const energy_profile *profile, lab_progress progress, buffer *text);

#endif
