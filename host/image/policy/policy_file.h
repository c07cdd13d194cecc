/* Policies as INI files. */
#ifndef PQB_HOST_IMAGE_POLICY_POLICY_FILE_H
#define PQB_HOST_IMAGE_POLICY_POLICY_FILE_H

#include "lib/policy/policy.h"

#define POLICY_SHIPPED "default, paper or strict"

enum {
    /* In percent. Many chargers stop at 80, and an aged cell reads less than a new one. */
    POLICY_MAX_UPDATE_BATTERY = 75
};

/* Loads a shipped policy by name, or a file; NULL means "default". The result is valid. */
bool policy_load(const char *name_or_path, pqb_policy *policy);

/* Refuses a valid policy under which a device might never take another. Devices do not apply this
 * rule, since they must go on booting with the bundle that they have. */
bool policy_check_correctable(const char *where, const pqb_policy *policy);

/* Loads a policy that is to go into a bundle, and so must pass that check too. */
bool policy_load_for_devices(const char *name_or_path, pqb_policy *policy);

/* The newly allocated path of a shipped policy, or NULL if none has that name. */
char *policy_shipped_path(const char *name);

/* Reads an amount of budget, such as "25 %" or "1.5 mJ". A failure's message starts with `where`.
 */
bool policy_read_amount(const char *where, const char *text, pqb_budget_unit *unit,
                        uint32_t *amount);

#endif
