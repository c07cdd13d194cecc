/* What the server remembers, and for how long. The tests choose the time. */
#include <setjmp.h>
#include <stdarg.h>

#include <arpa/inet.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "host/base/file.h"
#include "host/base/process.h"
#include "host/fleet/enrolment.h"
#include "host/fleet/planner.h"
#include "host/image/keys/key_folder.h"
#include "host/server/server.h"
#include "lib/crypto/bytes.h"
#include "tests/fleet/mock_device.h"
#include "tests/fleet/one_checkin.h"

enum {
    NOW = 1800000000, /* the start of an Echo period */
    SAMPLES = 256,
};

/* From AddressSanitizer, whose header gcc does not install. */
size_t __sanitizer_get_current_allocated_bytes(void);

static char *folder;
static char *path;
static unsigned syncs;
static checkin_judge served;
static xwing_key *public_key;
static mock_device device;

/* These take the C library's place for SQLite. */
int fsync(int fd) {
    (void)fd;
    syncs++;
    return 0;
}

int fdatasync(int fildes) {
    return fsync(fildes);
}

static int start(void **state) {
    (void)state;
    AUTO_KEY_SET keys = {0};
    folder = folder_temporary();
    path = text_format("%s/fleet.db", folder);
    assert_true(key_set_generate(&keys, KEYS_SERVER, PQB_SLHDSA_128S, PQB_MLDSA_44));
    assert_true(key_folder_save(folder, &keys, NULL));
    served.keys[served.key_count++] =
        xwing_private_key(keys.key[KEY_SERVER_MLKEM], keys.key[KEY_SERVER_X25519]);
    public_key = xwing_public_key(xwing_public_bytes(served.keys[0]));
    assert_true(judge_open(&served, path) && mock_device_init(&device, 1));
    const enroll_request request = {.applicants = &(applicant){.identity = device.identity},
                                    .count = 1};
    assert_true(fleet_enroll(&served.fleet, &request, &(enroll_result){0}));
    return 0;
}

static int finish(void **state) {
    (void)state;
    judge_close(&served);
    folder_discard(&folder);
    text_free(&path);
    return 0;
}

static checkin_outcome check_in(const uint8_t nonce[PQB_CHECKIN_NONCE_SIZE], int64_t now) {
    encrypted_checkin encrypted;
    uint8_t response[PQB_RESPONSE_SIZE];
    assert_true(mock_device_encrypt(&device, served.suite, public_key, nonce, &encrypted));
    return judge_check_in(&served, (span){encrypted.request, PQB_CHECKIN_SIZE}, now, response);
}

static int64_t count_spent(void) {
    int64_t count = -1;
    assert_true(
        DB_RUN(served.fleet.db, "SELECT count(*) FROM spent_nonces", DB_OUT(DB_TO_NUMBER(count))));
    return count;
}

static void a_nonce_is_remembered_for_longer_than_it_lives(void **state) {
    (void)state;
    uint8_t nonce[PQB_CHECKIN_NONCE_SIZE];
    assert_true(nonce_make(&served.challenges, NOW, nonce));
    assert_int_equal(count_spent(), 0);
    assert_int_equal(check_in(nonce, NOW + 601), OUTCOME_EXPIRED);
    assert_int_equal(check_in(nonce, NOW - 61), OUTCOME_EXPIRED);
    assert_int_equal(check_in(nonce, NOW + 600), OUTCOME_ACCEPTED);
    judge_tidy(&served, NOW + 600 + CLOCK_TOLERANCE);
    assert_int_equal(check_in(nonce, NOW + 600), OUTCOME_REPLAYED);
    judge_tidy(&served, NOW + 1201);
    assert_int_equal(count_spent(), 0);
}

static checkin_outcome report_at(pqb_sequence sequence, int64_t made, int64_t now) {
    uint8_t nonce[PQB_CHECKIN_NONCE_SIZE];
    assert_true(nonce_make(&served.challenges, made, nonce));
    device.keeps_sequence = true;
    device.claims.sequence = sequence;
    return check_in(nonce, now);
}

static void reports_are_ordered_even_if_the_sequence_starts_again(void **state) {
    (void)state;
    const int64_t t = NOW + 2000;
    assert_int_equal(report_at((pqb_sequence){2, 1, 255}, t, t), OUTCOME_ACCEPTED);
    assert_int_equal(report_at((pqb_sequence){2, 1, 256}, t - 500, t), OUTCOME_ACCEPTED);
    assert_int_equal(report_at((pqb_sequence){2, 2, 0}, t, t), OUTCOME_ACCEPTED);
    assert_int_equal(report_at((pqb_sequence){2, 1, 257}, t + 60, t), OUTCOME_STALE);
    assert_int_equal(report_at((pqb_sequence){3, 1, 0}, t, t), OUTCOME_ACCEPTED);
    assert_int_equal(report_at((pqb_sequence){3, 1, 0}, t, t), OUTCOME_STALE);

    /* The journal and the cache are lost, while a check-in is withheld. */
    assert_int_equal(report_at((pqb_sequence){1, 1, 0}, t + 61, t + 61), OUTCOME_ACCEPTED);
    assert_int_equal(report_at((pqb_sequence){3, 1, 1}, t + 121, t + 130), OUTCOME_STALE);
    assert_int_equal(report_at((pqb_sequence){1, 1, 1}, t + 122, t + 130), OUTCOME_ACCEPTED);
    judge_tidy(&served, t + 2000);
}

enum {
    YEAR = 365 * 86400
};

/* The device's sequence starts again while the clock is a year ahead. */
static void restart_in_the_future(int64_t t) {
    assert_int_equal(report_at((pqb_sequence){9, 1, 0}, t, t), OUTCOME_ACCEPTED);
    assert_int_equal(report_at((pqb_sequence){1, 1, 0}, t + YEAR, t + YEAR), OUTCOME_ACCEPTED);
}

static void a_device_recovers_from_a_clock_that_was_ahead(void **state) {
    (void)state;
    const int64_t t = NOW + 10000;
    restart_in_the_future(t);
    assert_int_equal(report_at((pqb_sequence){9, 1, 1}, t, t + 10), OUTCOME_STALE); /* withheld */
    assert_int_equal(report_at((pqb_sequence){1, 1, 1}, t + 71, t + 71), OUTCOME_ACCEPTED);

    /* Or it starts again just afterwards. */
    assert_int_equal(report_at((pqb_sequence){1, 1, 2}, t + YEAR, t + YEAR), OUTCOME_ACCEPTED);
    assert_int_equal(report_at((pqb_sequence){1, 1, 0}, t + 100, t + 100), OUTCOME_STALE);
    assert_int_equal(report_at((pqb_sequence){1, 1, 1}, t + 161, t + 161), OUTCOME_ACCEPTED);
    judge_tidy(&served, t + 2 * YEAR);
}

static void no_check_in_is_lost_if_the_server_sees_its_clock_go_back(void **state) {
    (void)state;
    const int64_t t = NOW + 20000;
    AUTO_KEY_WATCH keys = {.judge = &served, .main_folder = folder};
    upkeep rounds;
    assert_true(upkeep_open(&rounds, path, &keys, -1));
    upkeep_round(&rounds, t + YEAR);
    restart_in_the_future(t);
    upkeep_round(&rounds, t + 10);
    upkeep_close(&rounds);
    assert_int_equal(report_at((pqb_sequence){1, 1, 1}, t + 71, t + 71), OUTCOME_ACCEPTED);
    judge_tidy(&served, t + 3 * YEAR);
}

static void only_an_alarm_waits_for_the_disk(void **state) {
    (void)state;
    const int64_t t = NOW + 30000;
    for (uint32_t i = 0; i < 4; i++) {
        const unsigned before = syncs;
        device.claims.raised = i % 2;
        assert_int_equal(report_at((pqb_sequence){10, 1, i}, t, t), OUTCOME_ACCEPTED);
        assert_int_equal(syncs != before, device.claims.raised);
    }
    judge_tidy(&served, t + 2000);
}

static void an_alarm_waits_for_the_disk_wherever_it_is_in_a_batch(void **state) {
    (void)state;
    const int64_t t = NOW + 35000;
    AUTO_MOCK_DEVICE other = {0};
    assert_true(mock_device_init(&other, 2));
    const enroll_request request = {.applicants = &(applicant){.identity = other.identity},
                                    .count = 1};
    assert_true(fleet_enroll(&served.fleet, &request, &(enroll_result){0}));
    mock_device *const senders[] = {&device, &other};
    for (uint32_t alarmed = 0; alarmed < 3; alarmed++) {
        encrypted_checkin sent[2];
        uint8_t responses[2][PQB_RESPONSE_SIZE];
        judged_checkin judged[2];
        for (uint32_t i = 0; i < 2; i++) {
            uint8_t nonce[PQB_CHECKIN_NONCE_SIZE];
            senders[i]->claims.raised = i == alarmed;
            senders[i]->claims.sequence.index++;
            assert_true(nonce_make(&served.challenges, t, nonce) &&
                        mock_device_encrypt(senders[i], served.suite, public_key, nonce, &sent[i]));
            judged[i] = (judged_checkin){.request = {sent[i].request, PQB_CHECKIN_SIZE},
                                         .response = responses[i]};
        }
        const unsigned before = syncs;
        judge_check_ins(&served, judged, 2, t, CHECKIN_IN_TIME);
        assert_true(judged[0].outcome == OUTCOME_ACCEPTED && judged[1].outcome == OUTCOME_ACCEPTED);
        assert_int_equal(syncs != before, alarmed < 2);
    }
    judge_tidy(&served, t + 2000);
}

static void upkeep_waits_for_a_checkpoint_and_check_ins_do_not(void **state) {
    (void)state;
    const int64_t t = NOW + 40000;
    AUTO_KEY_WATCH keys = {.judge = &served, .main_folder = folder};
    upkeep rounds;
    assert_true(upkeep_open(&rounds, path, &keys, -1));
    device.claims.raised = false;
    const unsigned before = syncs;
    /* They log more than the 1,000 pages at which SQLite would make one. */
    for (uint32_t i = 0; i < 400; i++) {
        assert_int_equal(report_at((pqb_sequence){11, 1, i}, t, t), OUTCOME_ACCEPTED);
    }
    assert_int_equal(syncs, before);
    upkeep_round(&rounds, t);
    assert_int_not_equal(syncs, before);
    upkeep_close(&rounds);
    judge_tidy(&served, t + 2000);
}

static void a_key_counts_only_while_every_running_server_holds_it(void **state) {
    (void)state;
    fleet *records = &served.fleet;
    const held_keys both = {.server = {1}, .digests = {{1}, {2}}, .count = 2};
    const held_keys first = {.server = {2}, .digests = {{1}}, .count = 1};
    const uint8_t *second = both.digests[1];
    assert_false(fleet_holds_server_key(records, second));
    assert_true(server_keys_record(records, &both, NOW) && fleet_holds_server_key(records, second));
    assert_true(server_keys_record(records, &first, NOW));
    assert_true(fleet_holds_server_key(records, both.digests[0]));
    assert_false(fleet_holds_server_key(records, second));

    /* The one that lacks it is killed. */
    assert_true(server_keys_record(records, &both, NOW + SERVER_RECORD_LIFETIME));
    assert_false(fleet_holds_server_key(records, second));
    assert_true(server_keys_record(records, &both, NOW + SERVER_RECORD_LIFETIME + 1));
    assert_true(fleet_holds_server_key(records, second));

    /* Each is stopped, and the other takes its place. */
    assert_true(server_keys_retire(records, &both) && server_keys_record(records, &first, NOW));
    assert_false(fleet_holds_server_key(records, second));
    assert_true(server_keys_retire(records, &first) && server_keys_record(records, &both, NOW));
    assert_true(fleet_holds_server_key(records, second));
}

/* Under a lock, each that is still in time would hold it up for a further moment. */
static void a_check_in_whose_time_ran_out_is_refused_first(void **state) {
    (void)state;
    static upload uploads[QUEUE_MAX_CHECKINS + 1];
    checkin_queue queue;
    assert_true(checkin_queue_open(&queue, &served, (server_log){0}, -1));
    for (size_t i = 0; i <= QUEUE_MAX_CHECKINS; i++) {
        uploads[i].serial = checkin_queue_submit(&queue, (span){uploads[i].body, PQB_CHECKIN_SIZE},
                                                 upload_answer, &uploads[i]);
        assert_int_equal(uploads[i].serial != 0, i < QUEUE_MAX_CHECKINS);
    }
    queued_checkin *first = STAILQ_FIRST(&queue.waiting);
    first->arrived += YEAR;
    STAILQ_NEXT(first, link)->arrived -= CHECKIN_PATIENCE;
    queue.threads[0].thread.step(&queue.threads[0]);
    checkin_queue_collect(&queue);
    assert_true(uploads[1].answered && !uploads[0].answered);

    /* A response is not given to an upload that has begun again. */
    upload_store(&uploads[0], 0, (uint8_t[UPLOAD_UNIT]){0}, UPLOAD_UNIT, 1);
    while (queue.threads[0].thread.step(&queue.threads[0]) == 0) {
        checkin_queue_collect(&queue);
    }
    assert_true(uploads[2].answered && !uploads[0].answered);
    checkin_queue_close(&queue);
}

static void a_check_in_waits_for_a_busy_thread_only_briefly(void **state) {
    (void)state;
    static checkin_queue queue;
    static upload unanswered;
    const span request = {unanswered.body, PQB_SHORT_SIZE};
    assert_true(checkin_queue_open(&queue, &served, (server_log){0}, -1) &&
                checkin_queue_add_threads(&queue, 2, path));
    queue.threads[0].busy_with = request.size;
    queue.threads[0].busy_since = process_clock() + YEAR;
    checkin_queue_submit(&queue, request, upload_answer, &unanswered);
    checkin_queue_collect(&queue);
    assert_int_equal(queue.threads[1].busy_with, 0);

    queue.threads[0].busy_since -= YEAR + 1;
    STAILQ_FIRST(&queue.waiting)->arrived -= 1;
    checkin_queue_collect(&queue);
    assert_int_equal(poll(&(struct pollfd){queue.threads[1].thread.wakeup, POLLIN, 0}, 1, 0), 1);
    checkin_queue_close(&queue);
}

static void an_echo_expires(void **state) {
    (void)state;
    const peer address = {{1}};
    uint8_t echo[ECHO_SIZE];
    assert_true(echo_make(&served.challenges, NOW + 59, &address, echo));
    assert_true(echo_is_live(&served.challenges, NOW + 119, &address, echo));
    assert_false(echo_is_live(&served.challenges, NOW + 120, &address, echo));
}

/* A counter, a clock or an address in either would leave some bit nearly constant. */
static void every_bit_of_a_challenge_varies_and_counts(void **state) {
    (void)state;
    const peer address = {{1}};
    uint8_t both[PQB_CHECKIN_NONCE_SIZE + ECHO_SIZE];
    uint8_t *echo = both + PQB_CHECKIN_NONCE_SIZE;
    unsigned ones[8 * sizeof both] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        assert_true(nonce_make(&served.challenges, NOW, both));
        assert_true(echo_make(&served.challenges, NOW, &address, echo));
        for (size_t bit = 0; bit < 8 * sizeof both; bit++) {
            ones[bit] += both[bit / 8] >> bit % 8 & 1;
        }
    }
    for (size_t bit = 0; bit < 8 * sizeof both; bit++) {
        int64_t made = 0;
        assert_in_range(ones[bit], SAMPLES / 4, 3 * SAMPLES / 4); /* eight standard deviations */
        both[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(nonce_is_live(&served.challenges, NOW, both, &made) &&
                     echo_is_live(&served.challenges, NOW, &address, echo));
        both[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
}

static void a_token_must_fit_and_be_padded_with_zeros(void **state) {
    (void)state;
    uint8_t plain[PQB_CHECKIN_PLAIN_SIZE] = {0};
    span token;
    pqb_store_le16(plain, sizeof plain - 2);
    assert_true(request_token(plain, &token));
    pqb_store_le16(plain, sizeof plain - 1);
    assert_false(request_token(plain, &token));
    pqb_store_le16(plain, 100);
    plain[sizeof plain - 1] = 1;
    assert_false(request_token(plain, &token));
}

static void a_full_table_gives_up_answered_uploads_first(void **state) {
    (void)state;
    static upload_table table;
    upload_key keys[UPLOAD_WAYS + 2] = {0};
    for (int i = 0; i < UPLOAD_WAYS + 2; i++) {
        keys[i].from.bytes[0] = (uint8_t)i;
        upload_claim(&table, 7, &keys[i], NOW + i)->answered = i == 3;
    }
    for (size_t i = 0; i < UPLOAD_WAYS + 2; i++) {
        assert_int_equal(upload_find(&table, 7, &keys[i], NOW + 20) == NULL, i == 0 || i == 3);
    }
    assert_null(upload_find(&table, 7, &keys[1], NOW + 1 + UPLOAD_LIFETIME));
}

static upload_key key_at(const char *address, uint16_t port) {
    upload_key key = {0};
    assert_int_equal(inet_pton(AF_INET6, address, key.from.bytes), 1);
    pqb_store_le16(key.from.bytes + 20, port);
    return key;
}

static void one_host_displaces_only_its_own_uploads(void **state) {
    (void)state;
    static upload_table table;
    const upload_key honest[] = {key_at("::ffff:192.0.2.1", 1), key_at("::ffff:192.0.2.1", 2),
                                 key_at("::ffff:192.0.2.2", 1), key_at("2001:db8:0:1::1", 1)};
    for (uint32_t set = 0; set < 2; set++) {
        for (size_t i = 0; i < 4; i++) {
            upload_claim(&table, set, &honest[i], NOW);
        }
        for (uint16_t i = 0; i < 100; i++) {
            upload_key flood = set == 0 ? key_at("::ffff:192.0.2.3", i) : key_at("2001:db8::", 1);
            flood.from.bytes[15] += (uint8_t)(set * i);
            upload_claim(&table, set, &flood, NOW + 1);
        }
        const upload_key late = key_at("::ffff:192.0.2.1", 3);
        upload_claim(&table, set, &late, NOW + 2);
        for (size_t i = 0; i < 4; i++) {
            assert_non_null(upload_find(&table, set, &honest[i], NOW + 2));
        }
    }
}

static void devices_behind_one_address_all_find_room(void **state) {
    (void)state;
    static upload_table table;
    for (int pass = 0; pass < 2; pass++) {
        for (uint16_t port = 0; port < 250; port++) {
            const upload_key key = key_at("::ffff:192.0.2.1", port);
            const uint32_t hash = peer_hash(&served.challenges, &key.from);
            assert_non_null((pass == 0 ? upload_claim : upload_find)(&table, hash, &key, NOW));
        }
    }
}

static server_config loopback_config(void) {
    return (server_config){.database = path, .address = "127.0.0.1:0", .key_folder = folder};
}

static int connect_to(const server *running) {
    const struct sockaddr_in to = {.sin_family = AF_INET,
                                   .sin_port = htons(running->coap.port),
                                   .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int from = socket(AF_INET, SOCK_DGRAM, 0);
    assert_int_equal(connect(from, (const struct sockaddr *)&to, sizeof to), 0);
    return from;
}

/* Sends the first 16 bytes of a check-in, under its own Request-Tag. The answer's Echo value is
 * kept in `echo`. */
static void start_upload(server *running, int from, uint16_t tag, uint8_t echo[ECHO_SIZE],
                         coap_pdu_code_t expected) {
    static const char up_to_echo[] = "\x40\x02id\xB7"
                                     "checkin\xD1\x03\x08\xDD\xD4\x01";
    AUTO_BUFFER request = {0};
    buffer_append(&request, up_to_echo, sizeof up_to_echo - 1);
    buffer_append(&request, echo, ECHO_SIZE);
    buffer_append(&request, "\xD2\x1B", 2);
    buffer_append(&request, &tag, sizeof tag);
    buffer_extend(&request, 0xFF, 1 + UPLOAD_UNIT);
    assert_int_equal(send(from, request.data, request.size, 0), request.size);
    struct pollfd answered = {.fd = from, .events = POLLIN};
    while (poll(&answered, 1, 0) == 0) {
        assert_true(server_turn(running, 1));
    }
    uint8_t answer[64];
    const ssize_t size = recv(from, answer, sizeof answer, 0);
    assert_true(size > ECHO_SIZE);
    assert_int_equal(answer[1], expected);
    memcpy(echo, answer + size - ECHO_SIZE, ECHO_SIZE);
}

/* Each port starts uploads without Echo and with it, and finishes none. */
static void flood(server *running, int ports, uint16_t uploads) {
    for (int i = 0; i < ports; i++) {
        const int from = connect_to(running);
        for (uint16_t tag = 0; tag < uploads; tag++) {
            uint8_t echo[ECHO_SIZE] = {0};
            start_upload(running, from, tag, echo, COAP_RESPONSE_CODE_UNAUTHORIZED);
            start_upload(running, from, tag, echo, COAP_RESPONSE_CODE_CONTINUE);
        }
        close(from);
    }
}

static void unfinished_uploads_take_no_more_memory(void **state) {
    (void)state;
    AUTO_SERVER running = {0};
    const server_config config = loopback_config();
    assert_true(server_open(&running, &config));
    flood(&running, 100, 1);
    const size_t limit = __sanitizer_get_current_allocated_bytes() + 16384;
    flood(&running, 1, 2000);
    assert_in_range(__sanitizer_get_current_allocated_bytes(), 0, limit);
    flood(&running, 2000, 1);
    assert_in_range(__sanitizer_get_current_allocated_bytes(), 0, limit);
    assert_int_equal(count_spent(), 0);
}

static void expect_failure(const server_config *config, error_class expected) {
    AUTO_SERVER failed = {0};
    assert_false(server_open(&failed, config));
    assert_int_equal(error_recorded(), expected);
    error_clear();
}

static void a_taken_port_is_unavailable_and_a_wrong_address_is_input(void **state) {
    (void)state;
    AUTO_SERVER first = {0};
    server_config config = loopback_config();
    assert_true(server_open(&first, &config));
    config.address = first.coap.url + strlen("coap://");
    expect_failure(&config, ERROR_UNAVAILABLE);
    config.address = "127.0.0.1";
    expect_failure(&config, ERROR_INPUT);
}

static void keep_line(void *context, server_log_level level, const char *line) {
    buffer_printf(context, "%s: %s\n", level == SERVER_WARNING ? "warning" : "news", line);
}

static void each_server_in_a_process_has_its_own_log(void **state) {
    (void)state;
    AUTO_BUFFER first_log = {0};
    AUTO_BUFFER second_log = {0};
    AUTO_SERVER first = {0};
    AUTO_SERVER second = {0};
    server_config config = loopback_config();
    config.log = (server_log){keep_line, &first_log};
    assert_true(server_open(&first, &config));
    config.log.context = &second_log;
    assert_true(server_open(&second, &config));
    flood(&first, 1, 1);
    flood(&second, 1, 1);
    upkeep_round(&first.upkeep, first.upkeep.last_time - 100);
    assert_string_equal(first_log.data, "warning: the clock went back by 100 seconds\n");
    assert_int_equal(second_log.size, 0);
}

static void a_percentage_takes_about_that_share(void **state) {
    (void)state;
    const fleet_release release = {.holds.image = {0x9C, 0x31, 0x7E, 0x05},
                                   .share = 30 * ONE_PERCENT};
    unsigned chosen = 0;
    for (uint32_t number = 0; number < 4000; number++) {
        uint8_t digest[32];
        assert_true(hash_bytes("SHA256", &number, sizeof number, digest));
        chosen += release_draws(&release, digest);
    }
    assert_in_range(chosen, 1100, 1300);
}

/* Before there were fractions, a device's lot was this remainder by 100. */
static void a_fraction_of_a_percent_moves_no_device_between_whole_ones(void **state) {
    (void)state;
    fleet_release release = {.holds.image = {0x9C, 0x31, 0x7E, 0x05}};
    unsigned in_a_quarter = 0;
    for (uint32_t number = 0; number < 40000; number++) {
        uint8_t id[32];
        assert_true(hash_bytes("SHA256", &number, sizeof number, id));
        const int64_t lot = (pqb_load_le32(id) ^ pqb_load_le32(release.holds.image)) % 100;
        release.share = lot * ONE_PERCENT;
        assert_false(release_draws(&release, id));
        release.share += ONE_PERCENT;
        assert_true(release_draws(&release, id));
        release.share = ONE_PERCENT / 4;
        in_a_quarter += release_draws(&release, id);
    }
    assert_in_range(in_a_quarter, 70, 130);
}

static void bursts_and_updates_do_not_shorten_a_usual_interval(void **state) {
    (void)state;
    const fleet_settings settings = {.silence_factor = 5, .silence_least = 3600};
    const struct {
        int64_t gap;
        int64_t offered; /* at the check-in before */
        int64_t allowance;
    } steps[] = {{60, 0, 5 * DAY}, {60, 0, 5 * DAY}, {8000, 0, 40000},
                 {5, 1, 40000},    {5, 0, 35000},    {8000, 0, 40000}};
    device_report report = {.seen = 1000};
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        report.offered = steps[i].offered;
        const device_report before = report;
        report.seen += steps[i].gap;
        silence_learn(&before, &report);
        assert_int_equal(silence_allowance(&settings, &report), steps[i].allowance);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nonce_is_remembered_for_longer_than_it_lives),
        cmocka_unit_test(reports_are_ordered_even_if_the_sequence_starts_again),
        cmocka_unit_test(a_device_recovers_from_a_clock_that_was_ahead),
        cmocka_unit_test(no_check_in_is_lost_if_the_server_sees_its_clock_go_back),
        cmocka_unit_test(only_an_alarm_waits_for_the_disk),
        cmocka_unit_test(an_alarm_waits_for_the_disk_wherever_it_is_in_a_batch),
        cmocka_unit_test(upkeep_waits_for_a_checkpoint_and_check_ins_do_not),
        cmocka_unit_test(a_key_counts_only_while_every_running_server_holds_it),
        cmocka_unit_test(a_check_in_whose_time_ran_out_is_refused_first),
        cmocka_unit_test(a_check_in_waits_for_a_busy_thread_only_briefly),
        cmocka_unit_test(an_echo_expires),
        cmocka_unit_test(every_bit_of_a_challenge_varies_and_counts),
        cmocka_unit_test(a_token_must_fit_and_be_padded_with_zeros),
        cmocka_unit_test(a_full_table_gives_up_answered_uploads_first),
        cmocka_unit_test(one_host_displaces_only_its_own_uploads),
        cmocka_unit_test(devices_behind_one_address_all_find_room),
        cmocka_unit_test(unfinished_uploads_take_no_more_memory),
        cmocka_unit_test(a_taken_port_is_unavailable_and_a_wrong_address_is_input),
        cmocka_unit_test(each_server_in_a_process_has_its_own_log),
        cmocka_unit_test(a_percentage_takes_about_that_share),
        cmocka_unit_test(a_fraction_of_a_percent_moves_no_device_between_whole_ones),
        cmocka_unit_test(bursts_and_updates_do_not_shorten_a_usual_interval),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
