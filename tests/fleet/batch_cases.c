/* Check-ins that share a transaction: batch_cases DB, in a folder with server-keys/. */
#include <setjmp.h>
#include <stdarg.h>
#include <time.h>

#include <cmocka.h>

#include "host/fleet/enrolment.h"
#include "host/fleet/revocation.h"
#include "host/fleet/rules.h"
#include "host/fleet/threats.h"
#include "host/server/service/checkin_queue.h"
#include "tests/fleet/mock_device.h"

enum {
    DEVICES = CHECKINS_TOGETHER,
    STRANGER = DEVICES, /* it is not enrolled */
};

static const char *location;
static checkin_judge judges[2]; /* of two servers */
static fleet *const records = &judges[0].fleet;
static xwing_key *server_key;
static mock_device devices[DEVICES + 1];
static pqb_chain_step steps[DEVICES];

/* The batch that is being made. */
static struct {
    size_t count;
    size_t senders[CHECKINS_TOGETHER];
    encrypted_checkin sent[CHECKINS_TOGETHER];
    uint8_t responses[CHECKINS_TOGETHER][PQB_RESPONSE_SIZE];
    judged_checkin judged[CHECKINS_TOGETHER];
} batch;

static void open_judge(checkin_judge *judge) {
    *judge = (checkin_judge){0};
    assert_true(
        judge_add_keys(judge, "server-keys", (passphrase_source){0}, (uint8_t[DIGEST_SIZE]){0}) &&
        judge_open(judge, location));
}

static int start(void **state) {
    (void)state;
    open_judge(&judges[0]);
    open_judge(&judges[1]);
    server_key = xwing_public_key(xwing_public_bytes(judges[0].keys[0]));
    for (uint32_t i = 0; i <= STRANGER; i++) {
        assert_true(mock_device_init(&devices[i], i));
        devices[i].claims.bootloader = PQB_BOOTLOADER_VERSION;
        const applicant each = {.identity = devices[i].identity};
        assert_true(i == STRANGER ||
                    fleet_enroll(records, &(enroll_request){.applicants = &each, .count = 1},
                                 &(enroll_result){0}));
    }
    return 0;
}

static int finish(void **state) {
    (void)state;
    judge_close(&judges[0]);
    judge_close(&judges[1]);
    return 0;
}

static encrypted_checkin *add(size_t sender, size_t size) {
    const size_t at = batch.count++;
    batch.senders[at] = sender;
    batch.judged[at] = (judged_checkin){.request = {batch.sent[at].request, size},
                                        .response = batch.responses[at]};
    return &batch.sent[at];
}

static encrypted_checkin *add_full_at(size_t sender, int64_t nonce_made) {
    uint8_t nonce[PQB_CHECKIN_NONCE_SIZE];
    encrypted_checkin *added = add(sender, PQB_CHECKIN_SIZE);
    assert_true(nonce_make(&judges[0].challenges, nonce_made, nonce) &&
                mock_device_encrypt(&devices[sender], judges[0].suite, server_key, nonce, added));
    return added;
}

static encrypted_checkin *add_full(size_t sender) {
    return add_full_at(sender, time(NULL));
}

static encrypted_checkin *add_short(size_t sender, uint8_t battery) {
    const pqb_short_status status = {.battery = battery, .mode = PQB_MODE_HYBRID};
    encrypted_checkin *added = add(sender, PQB_SHORT_SIZE);
    assert_true(mock_short_encrypt(judges[0].suite, &steps[sender], &status, added->request));
    return added;
}

/* Its sender can open it, and it tells the truth. */
static void expect_answer(size_t at) {
    hpke_suite *suite = judges[0].suite;
    const judged_checkin *judged = &batch.judged[at];
    const bool accepted = judged->outcome == OUTCOME_ACCEPTED;
    pqb_response answer = {0};
    if (judged->request.size == PQB_SHORT_SIZE) {
        assert_int_equal(mock_short_decrypt(suite, &steps[batch.senders[at]], judged->response,
                                            &(pqb_short_order){0}),
                         accepted);
        return;
    }
    assert_int_equal(mock_device_decrypt(suite, &batch.sent[at], judged->response, &answer),
                     judged->outcome != OUTCOME_UNREADABLE);
    assert_int_equal(answer.accepted, accepted);
    assert_true(!accepted || mock_chain_begin(suite, &batch.sent[at], judged->response,
                                              &steps[batch.senders[at]]));
}

/* A letter for each outcome, in the order of checkin_outcome: Accepted, Unreadable, Expired,
 * uNenrolled, reVoked, Forged, Replayed, Stale, failed (X) or Postponed. */
static void expect(checkin_judge *judge, const char *outcomes) {
    char found[CHECKINS_TOGETHER + 1] = {0};
    const size_t count = batch.count;
    batch.count = 0;
    judge_check_ins(judge, batch.judged, count, time(NULL), CHECKIN_IN_TIME);
    for (size_t i = 0; i < count; i++) {
        found[i] = "AUENVFRSXP"[batch.judged[i].outcome];
    }
    assert_string_equal(found, outcomes);
    for (size_t i = 0; i < count; i++) {
        if (batch.judged[i].outcome != OUTCOME_POSTPONED) {
            expect_answer(i);
        }
    }
    error_clear();
}

static device_ref ref_of(size_t device) {
    device_ref which = {.name = "device"};
    memcpy(which.id, devices[device].identity.id, sizeof which.id);
    return which;
}

static device_report report_of(size_t device) {
    fleet_device found = {0};
    const device_ref which = ref_of(device);
    assert_true(device_get(records, &which, &found));
    return found.report;
}

static void set_revoked(size_t device, bool revoked) {
    const device_ref which = ref_of(device);
    assert_true(fleet_revoke(records, &(revoke_request){&which, 1, .undo = !revoked}));
}

static void begin_all_chains(void) {
    for (size_t i = 0; i < DEVICES; i++) {
        add_full(i);
    }
    expect(&judges[0], "AAAAAAAAAAAAAAAA");
}

static void each_device_gets_its_own_report_and_answer(void **state) {
    (void)state;
    for (size_t round = 0; round < 3; round++) {
        for (size_t i = 0; i < DEVICES; i++) {
            devices[i].claims.battery = (uint8_t)(10 * ((i + round) % 11));
            add_full(i);
        }
        expect(&judges[round % 2], "AAAAAAAAAAAAAAAA");
        for (size_t i = 0; i < DEVICES; i++) {
            assert_int_equal(report_of(i).battery, devices[i].claims.battery);
            add_short(i, (uint8_t)(20 + i));
        }
        expect(&judges[round / 2], "AAAAAAAAAAAAAAAA");
        for (size_t i = 0; i < DEVICES; i++) {
            assert_int_equal(report_of(i).battery, 20 + i);
        }
    }
}

static void a_bad_full_one_costs_its_neighbours_nothing(void **state) {
    (void)state;
    const encrypted_checkin spent = *add_full(0);
    expect(&judges[0], "A");
    set_revoked(1, true);
    add_full(2)->request[100] ^= 1;
    *add(0, PQB_CHECKIN_SIZE) = spent;
    add_full(3);
    add_full(STRANGER);
    add_full(1);
    add_full_at(4, time(NULL) - 2 * NONCE_LIFETIME);
    memcpy(devices[STRANGER].claims.id, devices[5].claims.id, PQB_DEVICE_ID_SIZE);
    add_full(STRANGER);
    add_full(5);
    expect(&judges[0], "URANVEFA");
    set_revoked(1, false);
}

static void a_bad_short_one_costs_its_neighbours_nothing(void **state) {
    (void)state;
    begin_all_chains();
    set_revoked(1, true);
    add_short(0, 50)->request[0] ^= 1;
    add_short(1, 50);
    add_short(2, 50);
    add_short(3, 50)->request[PQB_SHORT_SIZE - 1] ^= 1;
    add_short(4, 101);
    add_short(5, 50);
    expect(&judges[0], "UVAFUA");
    set_revoked(1, false);
}

static void a_request_that_is_there_twice_is_accepted_once(void **state) {
    (void)state;
    const encrypted_checkin full = *add_full(0);
    *add(0, PQB_CHECKIN_SIZE) = full;
    expect(&judges[0], "AP");
    *add(0, PQB_CHECKIN_SIZE) = full;
    expect(&judges[0], "R");
    const encrypted_checkin brief = *add_short(0, 50);
    *add(0, PQB_SHORT_SIZE) = brief;
    expect(&judges[0], "AP");
    *add(0, PQB_SHORT_SIZE) = brief;
    expect(&judges[0], "U");
}

static void forbid_battery_of_13(bool forbids) {
    const char *sql[2][2] = {{"ALTER TABLE reports DROP CONSTRAINT unlucky",
                              "ALTER TABLE reports ADD CONSTRAINT unlucky CHECK (battery <> 13)"},
                             {"DROP TRIGGER unlucky",
                              "CREATE TRIGGER unlucky BEFORE UPDATE ON reports WHEN "
                              "new.battery = 13 BEGIN SELECT raise(ABORT, 'unlucky'); END"}};
    assert_true(db_script(records->db, sql[db_has_one_writer(records->db)][forbids]));
}

static void take_response(void *context, uint64_t serial,
                          const uint8_t response[PQB_RESPONSE_SIZE]) {
    (void)serial;
    memcpy(context, response, PQB_RESPONSE_SIZE);
}

static void a_write_that_fails_takes_back_the_batch_and_then_refuses_only_its_own(void **state) {
    (void)state;
    forbid_battery_of_13(true);
    begin_all_chains();
    const device_report before = report_of(0);
    for (size_t i = 0; i < 3; i++) {
        add_short(i, (uint8_t)(12 + i));
    }
    expect(&judges[0], "PPP");
    const device_report after = report_of(0);
    assert_memory_equal(&before, &after, sizeof after);

    static checkin_queue queue;
    assert_true(checkin_queue_open(&queue, &judges[0], (server_log){0}, -1));
    for (size_t i = 0; i < 3; i++) {
        checkin_queue_submit(&queue, batch.judged[i].request, take_response, batch.responses[i]);
    }
    for (int turn = 0; turn < 4; turn++) {
        assert_true(queue.threads[0].thread.step(&queue.threads[0]) >= 0);
    }
    assert_int_equal(queue.waiting_count, 0);
    checkin_queue_collect(&queue);
    checkin_queue_close(&queue);
    for (size_t i = 0; i < 3; i++) {
        batch.judged[i].outcome = i == 1 ? OUTCOME_FAILED : OUTCOME_ACCEPTED;
        expect_answer(i);
    }
    forbid_battery_of_13(false);
}

static int64_t count_pseudonyms(fleet *of) {
    int64_t count = 0;
    assert_true(DB_RUN(of->db, "SELECT count(*) FROM pseudonyms", DB_OUT(DB_TO_NUMBER(count))) &&
                pseudonyms_refresh(of));
    return count + (int64_t)of->pseudonyms.count;
}

static void every_server_knows_eight_pseudonyms_a_device_however_far_behind_it_fell(void **state) {
    (void)state;
    begin_all_chains();
    for (uint32_t round = 0; round < 24; round++) {
        for (uint32_t skipped = 0; skipped < round % PQB_CHAIN_WINDOW; skipped++) {
            add_short(round % 3, 50);
            batch.count = 0;
        }
        add_short(round % 3, 50);
        expect(&judges[round / 5 % 2], "A");
        if (round % 7 == 0) {
            assert_true(db_script(records->db, "DELETE FROM chain_moves WHERE number < "
                                               "(SELECT max(number) FROM chain_moves)"));
        }
        if (round == 12) {
            judge_close(&judges[1]);
            open_judge(&judges[1]);
        }
    }
    assert_int_equal(count_pseudonyms(&judges[0].fleet), DEVICES * PQB_CHAIN_WINDOW);
    assert_int_equal(count_pseudonyms(&judges[1].fleet), DEVICES * PQB_CHAIN_WINDOW);
}

static void only_the_latest_moves_are_kept(void **state) {
    (void)state;
    int64_t kept = 0;
    AUTO_TEXT age = text_format("UPDATE chain_moves SET number = number + %d WHERE number = "
                                "(SELECT max(number) FROM chain_moves)",
                                CHAIN_MOVES_KEPT);
    begin_all_chains();
    assert_true(db_script(records->db, age));
    judge_tidy(&judges[0], time(NULL) + DAY);
    assert_true(
        DB_RUN(records->db, "SELECT count(*) FROM chain_moves", DB_OUT(DB_TO_NUMBER(kept))));
    assert_int_equal(kept, db_has_one_writer(records->db));
}

/* On PostgreSQL a fleet's revision and its orders are read one after the other. */
static void an_order_that_comes_while_the_fleet_loads_erases_no_alarm(void **state) {
    (void)state;
    fleet_edition edition;
    fleet_device device = {0};
    const threat_request lower = {.scope = SCOPE_FLEET, .level = PQB_THREAT_LOW};
    assert_true(
        fleet_set_threat(&judges[1].fleet, &lower) && fleet_read_edition(records, &edition) &&
        fleet_set_threat(&judges[1].fleet, &lower) && fleet_load_edition(records, &edition));
    assert_int_equal(threat_decide(records, &device, PQB_THREAT_HIGH, true), PQB_THREAT_UNCHANGED);
    assert_true(fleet_set_threat(&judges[1].fleet, &lower) && fleet_refresh(records));
    assert_int_equal(threat_decide(records, &device, PQB_THREAT_HIGH, false), PQB_THREAT_LOW);
}

static void a_release_that_halts_is_not_offered_to_the_rest_of_the_batch(void **state) {
    (void)state;
    static const uint8_t file[1024];
    fleet_release release = {.id = 1,
                             .holds = {.image = {2}, .version = 1},
                             .label = {2},
                             .share = WHOLE_SHARE,
                             .rules = default_rules};
    assert_true(
        fleet_begin_change(records) &&
        fleet_end_change(records, release_insert(records, &release, (span){file, sizeof file})));
    for (size_t i = 0; i < 5; i++) {
        pqb_claims *claims = &devices[i].claims;
        if (i >= 1 && i <= 3) {
            claims->rejection.count = claims->rejection.reverted = 1;
            claims->rejection.reason = PQB_ERR_TRIAL_FAULT;
            memcpy(claims->rejection.label, release.label, sizeof release.label);
        }
        add_full(i);
    }
    expect(&judges[0], "AAAAA");
    assert_int_equal(report_of(0).offered, 1);
    assert_int_equal(report_of(4).offered, 0);
}

/* Revokes device 6 as soon as another connection waits for its report. */
static void *revoke_under_a_waiter(void *context) {
    db *holder = context;
    int64_t waiters = 0;
    while (waiters == 0 &&
           DB_RUN(holder,
                  "SELECT FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))",
                  .rows = &waiters)) {
    }
    const bool done = DB_RUN(holder, "UPDATE devices SET revoked = 1 WHERE id = $1",
                             DB_IN(DB_BYTES(devices[6].identity.id)));
    return db_end(holder, done) ? holder : NULL;
}

static void a_device_that_is_revoked_while_it_waits_for_its_lock_is_refused(void **state) {
    (void)state;
    if (db_has_one_writer(records->db)) {
        skip();
    }
    fleet *other = &judges[1].fleet;
    fleet_device held = {0};
    pthread_t revoker;
    void *committed = NULL;
    memcpy(held.id, devices[6].identity.id, sizeof held.id);
    assert_true(db_set_timeouts(records->db, (db_timeouts){.lock = 60000, .silence = 60000}) &&
                db_begin(other->db, DB_EXCLUSIVE) && report_lock(other, &held));
    assert_int_equal(pthread_create(&revoker, NULL, revoke_under_a_waiter, other->db), 0);
    add_full(6);
    expect(&judges[0], "V");
    assert_true(pthread_join(revoker, &committed) == 0 && committed != NULL);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_device_gets_its_own_report_and_answer),
        cmocka_unit_test(a_bad_full_one_costs_its_neighbours_nothing),
        cmocka_unit_test(a_bad_short_one_costs_its_neighbours_nothing),
        cmocka_unit_test(a_request_that_is_there_twice_is_accepted_once),
        cmocka_unit_test(a_write_that_fails_takes_back_the_batch_and_then_refuses_only_its_own),
        cmocka_unit_test(every_server_knows_eight_pseudonyms_a_device_however_far_behind_it_fell),
        cmocka_unit_test(only_the_latest_moves_are_kept),
        cmocka_unit_test(an_order_that_comes_while_the_fleet_loads_erases_no_alarm),
        cmocka_unit_test(a_release_that_halts_is_not_offered_to_the_rest_of_the_batch),
        cmocka_unit_test(a_device_that_is_revoked_while_it_waits_for_its_lock_is_refused),
    };
    location = argv[argc - 1];
    return argc == 2 ? cmocka_run_group_tests(tests, start, finish) : 2;
}
