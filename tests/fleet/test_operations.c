/* What an operator does to a fleet, as library calls with no command over them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "host/base/file.h"
#include "host/fleet/enrolment.h"
#include "host/fleet/overview.h"
#include "host/fleet/publish.h"
#include "host/fleet/revocation.h"
#include "host/fleet/threats.h"
#include "host/image/keys/key_folder.h"
#include "tests/fleet/mock_device.h"
#include "tests/sim/product.h"

enum {
    DEVICES = 3
};

static char *folder;
static char *keys;
static char *path;
static fleet ours;
static applicant applicants[DEVICES];
static const release_terms to_all = {.percent = PUBLISH_KEEP_PERCENT};

static int make_files(void **state) {
    (void)state;
    folder = folder_temporary();
    keys = text_format("%s/keys", folder);
    assert_true(key_folder_save(keys, product_keys(0), NULL));
    for (uint32_t i = 0; i < DEVICES; i++) {
        AUTO_MOCK_DEVICE device = {0};
        assert_true(mock_device_init(&device, i));
        applicants[i] =
            (applicant){.identity = device.identity, .factory = {.image = {1}, .bundle = {2}}};
    }
    return 0;
}

static int remove_files(void **state) {
    (void)state;
    text_free(&keys);
    folder_discard(&folder);
    return 0;
}

static int open_fleet(void **state) {
    (void)state;
    static unsigned count;
    error_clear();
    path = text_format("%s/%u.db", folder, count++);
    return fleet_open(&ours, path, DB_CREATE) ? 0 : -1;
}

static int close_fleet(void **state) {
    (void)state;
    fleet_close(&ours);
    text_free(&path);
    return 0;
}

static void expect_failure(bool done, error_class kind, const char *text) {
    assert_false(done);
    assert_string_equal(error_class_name(error_recorded()), error_class_name(kind));
    if (strstr(error_message(), text) == NULL) {
        fail_msg("'%s' does not say '%s'", error_message(), text);
    }
    error_clear();
}

static release_subject verified(image_spec spec) {
    release_subject subject;
    assert_true(release_subject_verify("image", product_image(spec), keys, &subject));
    return subject;
}

static bool publish(release_subject subject, release_terms terms) {
    return fleet_publish(
        &ours, &(publish_request){.subjects = &subject, .count = 1, .terms = terms}, NULL);
}

static bool enroll(size_t count, enroll_result *result) {
    return fleet_enroll(&ours, &(enroll_request){.applicants = applicants, .count = count}, result);
}

static device_ref device_number(size_t index) {
    device_ref device = {.name = "the device"};
    memcpy(device.id, applicants[index].identity.id, sizeof device.id);
    return device;
}

/* Through a connection of its own, so only what was committed counts. */
static device_totals stored_devices(void) {
    AUTO_FLEET reader = {0};
    device_totals totals = {0};
    assert_true(fleet_open(&reader, path, DB_READ) && fleet_totals(&reader, &totals));
    return totals;
}

static void expect_only_release(release_state state, int64_t percent) {
    AUTO_FLEET reader = {0};
    assert_true(fleet_open(&reader, path, DB_READ));
    assert_int_equal(reader.release_count, 1);
    assert_int_equal(reader.releases[0].state, state);
    assert_int_equal(reader.releases[0].share, percent * ONE_PERCENT);
}

static void test_enrolling_again_adds_only_the_new_devices(void **state) {
    (void)state;
    enroll_result result;
    assert_true(enroll(1, &result) && enroll(DEVICES, &result));
    assert_int_equal(result.added, DEVICES - 1);
    assert_int_equal(result.already, 1);
    assert_int_equal(stored_devices().trust[TRUST_UNSEEN], DEVICES);
}

static void test_a_factory_image_is_trusted_only_on_request(void **state) {
    (void)state;
    const device_ref which = device_number(0);
    for (int trusts = 0; trusts < 2; trusts++) {
        const enroll_request request = {applicants, 1, .trust_image = trusts};
        fleet_device device = {0};
        assert_true(fleet_enroll(&ours, &request, &(enroll_result){0}));
        assert_true(device_get(&ours, &which, &device));
        assert_int_equal(device.factory.image[0], trusts);
    }
}

static void test_one_conflict_enrolls_nobody(void **state) {
    (void)state;
    enroll_result result;
    assert_true(enroll(1, &result));
    applicants[0].factory.bundle[0] ^= 1;
    const bool done = enroll(DEVICES, &result);
    applicants[0].factory.bundle[0] ^= 1;
    expect_failure(done, ERROR_REFUSED, "is enrolled with another");
    assert_int_equal(stored_devices().trust[TRUST_UNSEEN], 1);
}

static void test_a_release_is_published_changed_and_withdrawn(void **state) {
    (void)state;
    const image_spec spec = {.version = 2};
    release_subject subject = verified(spec);
    AUTO_PUBLISH_RESULT result = {0};
    assert_true(fleet_publish(
        &ours, &(publish_request){.subjects = &subject, .count = 1, .terms = to_all}, &result));
    assert_int_equal(result.number[0], 1);
    expect_only_release(RELEASE_OFFERED, 100);
    assert_true(publish((release_subject){"1", .number = 1}, (release_terms){.percent = 10}));
    expect_only_release(RELEASE_OFFERED, 10);
    assert_true(release_subject_identify("image", product_image(spec), &subject));
    assert_true(
        publish(subject, (release_terms){RELEASE_WITHDRAWN, .percent = PUBLISH_KEEP_PERCENT}));
    expect_only_release(RELEASE_WITHDRAWN, 10);
}

static void test_only_a_verified_file_becomes_a_release(void **state) {
    (void)state;
    const span foreign = product_image((image_spec){.version = 2, .keys = 1});
    release_subject subject;
    expect_failure(release_subject_verify("foreign", foreign, keys, &subject), ERROR_REFUSED,
                   "foreign: ");
    expect_failure(publish(subject, to_all), ERROR_INPUT, "no such release");
    assert_true(release_subject_identify("foreign", foreign, &subject));
    expect_failure(publish(subject, to_all), ERROR_INPUT, "no such release");
}

static void test_a_failed_request_leaves_no_release_stored_or_in_memory(void **state) {
    (void)state;
    const release_subject both[] = {verified((image_spec){.version = 2}), {"9", .number = 9}};
    expect_failure(fleet_publish(&ours,
                                 &(publish_request){.subjects = both, .count = 2, .terms = to_all},
                                 NULL),
                   ERROR_INPUT, "9: there is no such release");
    assert_int_equal(ours.release_count, 0);
    assert_true(publish(verified((image_spec){.version = 3}), to_all));
    expect_only_release(RELEASE_OFFERED, 100);
}

static void test_requests_out_of_range_are_input_errors(void **state) {
    (void)state;
    const release_subject image = verified((image_spec){.version = 2});
    expect_failure(publish(image, (release_terms){.percent = 101}), ERROR_INPUT, "percentage");
    expect_failure(publish(image, (release_terms){.percent = -2}), ERROR_INPUT, "percentage");
    expect_failure(publish(image, (release_terms){.state = RELEASE_WITHDRAWN + 1}), ERROR_INPUT,
                   "offered");
    const publish_request many = {
        .subjects = &image, .count = PUBLISH_MAX_SUBJECTS + 1, .terms = to_all};
    expect_failure(fleet_publish(&ours, &many, NULL), ERROR_INPUT, "or both");
    const threat_request threat = {SCOPE_FLEET, .level = PQB_THREAT_HIGH + 1};
    expect_failure(fleet_set_threat(&ours, &threat), ERROR_INPUT, "threat level");
}

static void test_devices_are_revoked_together_or_not_at_all(void **state) {
    (void)state;
    const device_ref devices[] = {device_number(0), device_number(1), device_number(2)};
    assert_true(enroll(2, &(enroll_result){0}));
    expect_failure(
        fleet_revoke(&ours, &(revoke_request){.devices = devices, .count = 3, .undo = false}),
        ERROR_INPUT, "not enrolled");
    assert_int_equal(stored_devices().trust[TRUST_REVOKED], 0);
    assert_true(
        fleet_revoke(&ours, &(revoke_request){.devices = devices, .count = 2, .undo = false}));
    assert_true(fleet_revoke(&ours, &(revoke_request){devices, 1, .undo = true}));
    assert_int_equal(stored_devices().trust[TRUST_REVOKED], 1);
}

static int64_t level_of(const device_ref *which) {
    fleet_device device;
    assert_true(device_get(&ours, which, &device));
    return threat_for(&ours, &device).level;
}

static void test_a_devices_threat_level_holds_until_it_is_cleared(void **state) {
    (void)state;
    threat_request own = {SCOPE_DEVICE, device_number(0), .level = PQB_THREAT_ELEVATED};
    assert_true(enroll(1, &(enroll_result){0}) && fleet_set_threat(&ours, &own));
    assert_true(fleet_set_threat(&ours, &(threat_request){SCOPE_FLEET, .level = PQB_THREAT_HIGH}));
    assert_int_equal(level_of(&own.device), PQB_THREAT_ELEVATED);
    own.clear = true;
    assert_true(fleet_set_threat(&ours, &own));
    assert_int_equal(level_of(&own.device), PQB_THREAT_HIGH);
}

static void test_a_locked_database_is_unavailable_until_it_is_free(void **state) {
    (void)state;
    AUTO_FLEET other = {0};
    assert_true(db_set_timeouts(ours.db, (db_timeouts){.lock = 1}));
    assert_true(fleet_open(&other, path, DB_EXISTING) && fleet_begin_change(&other));
    expect_failure(enroll(1, &(enroll_result){0}), ERROR_UNAVAILABLE, "locked");
    assert_true(fleet_end_change(&other, true) && enroll(1, &(enroll_result){0}));
}

static void test_a_full_database_is_unavailable(void **state) {
    (void)state;
    assert_true(db_script(ours.db, "PRAGMA max_page_count = 1"));
    const release_subject large = verified((image_spec){.version = 2, .payload_size = 65536});
    expect_failure(publish(large, to_all), ERROR_UNAVAILABLE, "full");
}

static void test_a_database_server_that_is_down_is_unavailable(void **state) {
    (void)state;
    AUTO_TEXT url = text_format("postgresql:///fleet?host=%s", folder); /* it holds no socket */
    AUTO_FLEET other = {0};
    expect_failure(fleet_open(&other, url, DB_EXISTING), ERROR_UNAVAILABLE, "postgresql://");
}

static void test_a_wrong_file_is_input_and_a_wrong_statement_is_internal(void **state) {
    (void)state;
    AUTO_TEXT key = text_format("%s/root.pub.pem", keys);
    AUTO_FLEET other = {0};
    expect_failure(fleet_open(&other, key, DB_READ), ERROR_INPUT, "not a database");
    expect_failure(DB_RUN(ours.db, "UPDATE pqboot SET revision = NULL"), ERROR_INTERNAL,
                   "NOT NULL");
}

#define ON_A_NEW_FLEET(test) cmocka_unit_test_setup_teardown(test, open_fleet, close_fleet)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_NEW_FLEET(test_enrolling_again_adds_only_the_new_devices),
        ON_A_NEW_FLEET(test_a_factory_image_is_trusted_only_on_request),
        ON_A_NEW_FLEET(test_one_conflict_enrolls_nobody),
        ON_A_NEW_FLEET(test_a_release_is_published_changed_and_withdrawn),
        ON_A_NEW_FLEET(test_only_a_verified_file_becomes_a_release),
        ON_A_NEW_FLEET(test_a_failed_request_leaves_no_release_stored_or_in_memory),
        ON_A_NEW_FLEET(test_requests_out_of_range_are_input_errors),
        ON_A_NEW_FLEET(test_devices_are_revoked_together_or_not_at_all),
        ON_A_NEW_FLEET(test_a_devices_threat_level_holds_until_it_is_cleared),
        ON_A_NEW_FLEET(test_a_locked_database_is_unavailable_until_it_is_free),
        ON_A_NEW_FLEET(test_a_full_database_is_unavailable),
        ON_A_NEW_FLEET(test_a_database_server_that_is_down_is_unavailable),
        ON_A_NEW_FLEET(test_a_wrong_file_is_input_and_a_wrong_statement_is_internal),
    };
    return cmocka_run_group_tests(tests, make_files, remove_files);
}
