/* What users type: policies and profiles (INI), scenarios and serial numbers (CSV), and numbers. An
 * input's first byte chooses the reader, and the rest is the file. */
#include <math.h>
#include <string.h>

#include "host/base/number.h"
#include "host/image/policy/policy_describe.h"
#include "host/image/policy/policy_file.h"
#include "host/lab/scenario.h"
#include "host/provision/energy/profile.h"
#include "host/provision/serials.h"
#include "tests/fuzz/support/fuzz.h"

void fuzz_start(void) {
}

static void read_policy(span file) {
    const char *path = as_file(file);
    pqb_policy policy;
    if (explained(policy_load(path, &policy), path)) {
        assert_true(pqb_policy_valid(&policy));
        AUTO_BUFFER words = {0};
        policy_describe(&policy, &words);
        json_t *object = policy_json(&policy);
        assert_non_null(object);
        json_decref(object);
    }
}

static void read_profile(span file) {
    const char *path = as_file(file);
    energy_profile profile;
    if (explained(profile_load(path, &profile), path)) {
        const pqb_meter meter = {.flash_read = 1 << 20, .sha256_bytes = 1 << 10};
        const energy_estimate estimate = profile_estimate(&profile, 10000000, &meter);
        assert_true(isfinite(estimate.seconds) && estimate.seconds > 0);
        assert_true(isfinite(estimate.millijoules) && estimate.millijoules >= 0);
        (void)profile_rates(&profile); /* UBSan checks its conversions */
    }
}

static void read_scenario(span file) {
    static scenario found;
    const char *path = as_file(file);
    if (explained(scenario_load(path, &found), path)) {
        assert_in_range(found.count, 1, SCENARIO_MAX_CYCLES);
        for (size_t i = 0; i < found.count; i++) {
            assert_true(found.cycles[i].battery <= 100 ||
                        found.cycles[i].battery == PQB_BATTERY_UNKNOWN);
            assert_true(found.cycles[i].threat <= PQB_THREAT_HIGH);
        }
    }
}

static void read_numbers(span typed) {
    static const number_kind kinds[] = {{"a percentage", 0, 100, false, number_percent},
                                        {"a count", -5, UINT32_MAX, true, NULL}};
    AUTO_TEXT text = strndup((const char *)typed.data, typed.size);
    for (const number_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        double value = NAN;
        if (explained(number_read("here", text, kind, &value), "here")) {
            assert_true(value >= kind->least && value <= kind->most);
            assert_true(!kind->whole || value == floor(value));
        } else {
            assert_true(isnan(value));
        }
    }
    pqb_budget_unit unit;
    uint32_t amount = 0;
    explained(policy_read_amount("here", text, &unit, &amount), "here");
}

static void read_serials(span file) {
    const char *path = as_file(file);
    AUTO_BUFFER list = {0};
    if (explained(serials_read(path, &list), path)) {
        for (size_t at = 0; at < list.size; at += sizeof(serial_number)) {
            const char *text = ((const serial_number *)(list.data + at))->text;
            AUTO_TEXT name = serial_folder_name(text);
            assert_true(serial_is_valid(text) && name[0] != '.' && strchr(name, '/') == NULL);
        }
    }
}

void fuzz_one(span *input) {
    static void (*const readers[])(span) = {read_policy, read_profile, read_scenario, read_numbers,
                                            read_serials};
    const size_t which = take_byte(input) % COUNT_OF(readers);
    readers[which](*input);
}
