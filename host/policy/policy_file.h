/* Policies as INI files. */
#ifndef PQB_HOST_POLICY_FILE_H
#define PQB_HOST_POLICY_FILE_H

#include "core/policy.h"

/* Loads a shipped policy by name, or a file; NULL means "default". The result is valid. */
bool policy_load(const char *name_or_path, pqb_policy *policy);

#endif
