/* Policies as INI files. */
#ifndef PQB_HOST_POLICY_FILE_H
#define PQB_HOST_POLICY_FILE_H

#include "core/policy.h"

#define POLICY_SHIPPED "default, paper or strict"

/* Loads a shipped policy by name, or a file; NULL means "default". The result is valid. */
bool policy_load(const char *name_or_path, pqb_policy *policy);

/* The newly allocated path of a shipped policy, or NULL if none has that name. */
char *policy_shipped_path(const char *name);

/* Reads an amount of budget, such as "25 %" or "1.5 mJ". A failure's message starts with `where`.
 */
bool policy_read_amount(const char *where, const char *text, pqb_budget_unit *unit,
                        uint32_t *amount);

#endif
