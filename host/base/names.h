/* The words that users read and type for the bootloader's numbers. */
#ifndef PQB_HOST_BASE_NAMES_H
#define PQB_HOST_BASE_NAMES_H

#include <stdbool.h>

#include "pqboot/reason.h"
#include "pqboot/types.h"

/* Each is NULL for a number that has no name. */
const char *mode_name(unsigned mode);
const char *threat_name(unsigned threat);
const char *cause_name(unsigned cause);
const char *fault_cause_name(unsigned cause); /* of pqb_faults; never NULL */
const char *fault_cause_explanation(unsigned cause);
const char *update_name(unsigned event);
const char *ratchet_name(unsigned state);
const char *why_name(unsigned why);
const char *why_explanation(unsigned why);
const char *reason_name(unsigned reason);
const char *reason_explanation(unsigned reason);

/* These ignore letter case. They return false for an unknown name, and record no failure. */
bool mode_parse(const char *name, pqb_mode *mode);
bool threat_parse(const char *name, pqb_threat *threat);

/* "1.2.3+4" */
typedef struct {
    char text[32];
} version_text;
version_text version_name(pqb_version version);

#endif
