#include "lib/verify/rules.h"

#include "lib/crypto/bytes.h"

bool pqb_rule_class_fits(const uint8_t required[PQB_CLASS_SIZE],
                         const uint8_t found[PQB_CLASS_SIZE]) {
    return pqb_all(required, 0, PQB_CLASS_SIZE) ||
           pqb_equal(required, found, PQB_CLASS_SIZE) == PQB_VALID;
}

uint32_t pqb_rule_counter_floor(pqb_rules rules, pqb_bundle_change change, uint32_t device_counter,
                                uint32_t bundle_counter) {
    const bool may_fall =
        change == PQB_BUNDLE_NEW_KEYS || (change == PQB_BUNDLE_NEWER && rules == PQB_RULES_FIRST);
    return may_fall || bundle_counter > device_counter ? bundle_counter : device_counter;
}

uint32_t pqb_rule_install_battery(pqb_rules rules, const pqb_policy *policy, bool bundle_alone) {
    return bundle_alone && rules != PQB_RULES_FIRST
               ? pqb_min(policy->install_battery, policy->checkin_battery)
               : policy->install_battery;
}
