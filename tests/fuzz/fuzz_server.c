/* The server: its CoAP resources, on a loopback socket of this program's own, and check-ins from an
 * enrolled device that signs whatever the fuzzer makes of its claims. */
#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "client/coap_message.h"
#include "host/base/file.h"
#include "host/fleet/enrolment.h"
#include "host/image/keys/key_folder.h"
#include "host/server/server.h"
#include "host/server/service/checkin_cipher.h"
#include "lib/crypto/bytes.h"
#include "pqboot/coap.h"
#include "tests/fleet/one_checkin.h"
#include "tests/fuzz/support/notary.h"
#include "tests/sim/steps.h"
#include "tests/support/boards.h"

enum {
    PLAIN_OFFSET = 1 + PQB_CHECKIN_ENC_SIZE,
    MAX_STEPS = 8,
    SHORT = 64,               /* a bit of a step */
    MAX_UNPROVEN_ANSWER = 80, /* to an address that has echoed nothing */
};

static char *folder;
static server running;
static checkin_judge *const served = &running.judge;
static bool has_logged;
static int client;
static fleet_device enrolled;
static fleet_release release = {
    .id = 1, .holds = {.image = {2}, .version = 2, .counter = 2}, .share = WHOLE_SHARE};
static pqb_claims honest;
static uint8_t echo[ECHO_SIZE];

/* With the linker's --wrap: a request is its own plaintext. HPKE has no parser. */
WRAP(request_decrypt);
bool __wrap_request_decrypt(hpke_suite *suite, xwing_key *key,
                            const uint8_t request[PQB_CHECKIN_SIZE],
                            uint8_t plain[PQB_CHECKIN_PLAIN_SIZE], response_secret *secret) {
    (void)suite;
    (void)key;
    memcpy(plain, request + PLAIN_OFFSET, PQB_CHECKIN_PLAIN_SIZE);
    *secret = (response_secret){0};
    return request[0] == PQB_CHECKIN_VERSION;
}

static void remove_database(void) {
    folder_discard(&folder);
}

static void enroll(void) {
    static const uint8_t zeros[PQB_SECRET_SIZE];
    applicant device = {.identity.board = *board_named(NULL), .factory.image = {1}};
    uint8_t key[IDENTITY_KEY_SIZE];
    pqb_pmp pmp;
    const enroll_request request = {.applicants = &device, .count = 1, .trust_image = true};
    bool done = false;
    assert_true(identity_derive(&device.identity, zeros) &&
                fleet_enroll(&served->fleet, &request, &(enroll_result){0}) &&
                fleet_begin_change(&served->fleet) &&
                release_insert(&served->fleet, &release, V2) && db_end(served->fleet.db, true) &&
                device_find(&served->fleet, device.identity.id, &enrolled, key, &done));
    assert_true(board_expected_pmp(&device.identity.board, PQB_HANDOFF_LOCKED, false, &pmp));
    honest = (pqb_claims){
        .nonce.size = PQB_CHECKIN_NONCE_SIZE, .image = {1}, .battery = 100, .sequence.era = 1};
    memcpy(honest.id, enrolled.id, sizeof honest.id);
    for (honest.pmp.count = 0; honest.pmp.count < PQB_PMP_ENTRIES; honest.pmp.count++) {
        honest.pmp.address[honest.pmp.count] = pmp.address[honest.pmp.count];
        honest.pmp.config[honest.pmp.count] = pmp.config[honest.pmp.count];
    }
}

static void note_line(void *context, server_log_level level, const char *line) {
    (void)context;
    (void)level;
    (void)line;
    has_logged = true;
}

void fuzz_start(void) {
    folder = folder_temporary();
    assert_true(folder != NULL && atexit(remove_database) == 0);
    AUTO_TEXT path = text_format("%s/fleet.db", folder);
    AUTO_KEY_SET keys = {0};
    assert_true(key_set_generate(&keys, KEYS_SERVER, PQB_SLHDSA_128S, PQB_MLDSA_44) &&
                key_folder_save(folder, &keys, NULL));
    const server_config config = {.database = path,
                                  .address = "127.0.0.1:0",
                                  .key_folder = folder,
                                  .log = {.write = note_line}};
    assert_true(server_open(&running, &config));
    enroll();
    const struct sockaddr_in address = {
        AF_INET, htons(running.coap.port), {htonl(INADDR_LOOPBACK)}, {0}};
    client = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    assert_int_equal(connect(client, (const struct sockaddr *)&address, sizeof address), 0);
    notary_rewind();
}

/* Claims are changed as values, then as CBOR, then signed; and then the token is edited. */
static void take_token(span *input, buffer *token, buffer *payload) {
    uint8_t room[PQB_CHECKIN_PLAIN_SIZE + PQB_CLAIMS_MAX];
    uint8_t signature[2420] = {NOTARY_MARK};
    pqb_claims claims = honest;
    assert_true(nonce_make(&served->challenges, time(NULL), claims.nonce.bytes));
    take_patches(input, &claims, sizeof claims);
    claims.nonce.size = pqb_min(claims.nonce.size, PQB_NONCE_MAX);
    claims.pmp.count = pqb_min(claims.pmp.count, PQB_PMP_ENTRIES);
    pqb_cbor_writer writer = {.out = room, .capacity = sizeof room};
    pqb_claims_write(&writer, &claims);
    buffer_append(payload, room, writer.size);
    take_edits(input, payload, NULL, 0);

    const pqb_cose_sign1 message = {(const uint8_t *)PQB_COSE_MLDSA44,
                                    PQB_COSE_MLDSA44_SIZE,
                                    payload->data,
                                    (uint32_t)payload->size,
                                    signature,
                                    sizeof signature};
    writer.size = 0;
    pqb_cose_write_signed_part(&writer, &message);
    notary_sign("", NULL, (span){room, writer.size});
    writer.size = 0;
    pqb_cose_write(&writer, &message);
    buffer_append(token, room, writer.size);
    take_edits(input, token, (size_t[]){0, token->size - sizeof signature - 8}, 2);
}

static device_report stored_report(void) {
    fleet_device device = {0};
    uint8_t key[IDENTITY_KEY_SIZE];
    bool found = false;
    assert_true(device_find(&served->fleet, enrolled.id, &device, key, &found) && found);
    return device.report;
}

/* One input's sequence must not make those of all later inputs stale. */
static void forget_sequence(void) {
    enrolled.report = stored_report();
    memset(enrolled.report.token, 0, sizeof enrolled.report.token);
    memset(&enrolled.report.trail, 0, sizeof enrolled.report.trail);
    enrolled.report.barrier = 0;
    assert_true(report_save(&served->fleet, &enrolled));
}

/* Only signed claims are accepted, and only once. A refusal leaves the device's record alone. */
static void check_in(span *input) {
    AUTO_BUFFER bytes = {0};
    AUTO_BUFFER payload = {0};
    take_token(input, &bytes, &payload);
    AUTO_EXACT exact = exact_copy(span_of(&bytes));
    evidence token = {0};
    const bool parsed = evidence_parse(exact, &token);

    uint8_t request[PQB_CHECKIN_SIZE] = {PQB_CHECKIN_VERSION};
    uint8_t response[PQB_RESPONSE_SIZE];
    pqb_store_le16(request + PLAIN_OFFSET, (uint16_t)(bytes.size ^ take_number(input, 2)));
    memcpy(request + PLAIN_OFFSET + 2, bytes.data,
           pqb_min((uint32_t)bytes.size, PQB_CHECKIN_PLAIN_SIZE - 2));
    forget_sequence();
    device_report before = stored_report();
    checkin_outcome outcome =
        judge_check_in(served, (span){request, PQB_CHECKIN_SIZE}, time(NULL), response);
    if (outcome == OUTCOME_ACCEPTED) {
        assert_true(!parsed || memcmp(token.message.payload, payload.data, payload.size) == 0);
        before = stored_report();
        outcome = judge_check_in(served, (span){request, PQB_CHECKIN_SIZE}, time(NULL), response);
        assert_int_equal(outcome, OUTCOME_REPLAYED);
    }
    assert_string_equal(error_message(), "");
    const device_report after = stored_report();
    if (outcome == OUTCOME_STALE) {
        before.trail = after.trail; /* by which a clone is found */
    }
    assert_memory_equal(&before, &after, sizeof after);
}

/* Any status is sealed truly, and then the request is edited. */
static void check_in_short(span *input) {
    static uint32_t chains;
    chain_start start = {.keeper = {served->suite, xwing_storage_secret(served->keys[0])}};
    pqb_chain_step step;
    pqb_short_request sealed = {0};
    aead_key key = {0};
    uint8_t response[PQB_RESPONSE_SIZE];
    pqb_store_le32(start.key, chains++);
    assert_true(plant_chain_for(&served->fleet, enrolled.id, &start, &(chain_basis){0}) &&
                chain_derive_step(served->suite, start.key, &step));
    memcpy(sealed.pseudonym, step.pseudonym, sizeof step.pseudonym);
    memcpy(key.key, step.request_key, sizeof key.key);
    take_patches(input, &sealed.status, sizeof sealed.status);
    assert_true(aead_encrypt(served->suite, &key, HPKE_EMPTY,
                             (hpke_bytes){&sealed.status, sizeof sealed.status},
                             (uint8_t *)&sealed + PQB_PSEUDONYM_SIZE));
    pqb_short_request sent = sealed;
    take_patches(input, &sent, sizeof sent);

    const span request = {(const uint8_t *)&sent, sizeof sent};
    device_report before = stored_report();
    if (judge_check_in(served, request, time(NULL), response) == OUTCOME_ACCEPTED) {
        assert_memory_equal(&sent, &sealed, sizeof sent);
        before = stored_report();
        assert_true(before.battery <= 100 && before.threat < PQB_THREAT_COUNT &&
                    before.stored_threat < PQB_THREAT_COUNT);
        assert_int_equal(judge_check_in(served, request, time(NULL), response), OUTCOME_UNREADABLE);
    }
    assert_string_equal(error_message(), "");
    const device_report after = stored_report();
    assert_memory_equal(&before, &after, sizeof after);
}

/* This does the threads' work itself, so that an input always takes the same path. */
static void serve_datagram(void) {
    assert_true(server_turn(&running, 0));
    while (running.coap.state->postponed.count != 0) {
        running.checkins.threads[0].thread.step(&running.checkins.threads[0]);
        running.upkeep.thread.step(&running.upkeep);
        assert_true(server_turn(&running, 0));
    }
    assert_false(has_logged);
}

static void send_request(const pqb_coap_message *request, span *edits) {
    AUTO_BUFFER datagram = {0};
    uint8_t *room = buffer_extend(&datagram, 0, PQB_COAP_MAX_DATAGRAM);
    datagram.size = pqb_coap_write(request, room, PQB_COAP_MAX_DATAGRAM);
    const bool edited = take_edits(edits, &datagram, (size_t[]){0, 12}, 2);
    assert_int_equal(send(client, datagram.data, datagram.size, 0), datagram.size);
    serve_datagram();

    uint8_t answer[2 * PQB_COAP_MAX_DATAGRAM];
    for (ssize_t size = 0; (size = recv(client, answer, sizeof answer, 0)) >= 0;) {
        pqb_coap_message message;
        assert_in_range(size, 1, PQB_COAP_MAX_DATAGRAM);
        assert_true(edited || request->echo.size != 0 || size <= MAX_UNPROVEN_ANSWER);
        if (pqb_coap_read(&message, answer, (uint32_t)size) && message.echo.size == ECHO_SIZE) {
            memcpy(echo, message.echo.data, ECHO_SIZE);
        }
    }
    assert_string_equal(error_message(), "");
}

static pqb_coap_block take_block(span *input) {
    const uint8_t form = take_byte(input);
    const uint32_t size = form % 8 == 7 ? 0 : 1024U >> form % 8;
    return (pqb_coap_block){size, size * take_number(input, form & 16 ? 2 : 1), form & 8};
}

/* One request, or with WHOLE one for each block of a check-in. */
static void ask(span *input, uint8_t how) {
    enum {
        ECHOED = 4,
        TAGGED = 8,
        WHOLE = 16,
        FULL = 32
    };
    static const uint8_t body[PQB_CHECKIN_SIZE] = {PQB_CHECKIN_VERSION};
    AUTO_TEXT digest = text_hex(release.blob, sizeof release.blob);
    AUTO_TEXT blob = text_format("blob/%s", digest);
    const char *paths[] = {"nonce", blob, how & SHORT ? "short" : "checkin"};
    pqb_coap_message request = {.code = how % 4 == 2 ? PQB_COAP_POST : PQB_COAP_GET,
                                .path = paths[how % 4],
                                .echo = {echo, how & ECHOED ? ECHO_SIZE : 0},
                                .request_tag = {body, how & TAGGED ? take_byte(input) % 10U : 0}};
    request.block1 = take_block(input);
    request.block2 = take_block(input);
    for (uint32_t at = 0; how & WHOLE && at < sizeof body; at += request.payload.size) {
        request.payload = (pqb_coap_bytes){body + at, pqb_min(sizeof body - at, 1024)};
        request.block1 = (pqb_coap_block){1024, at, at + 1024 < sizeof body};
        send_request(&request, &(span){body, 0});
    }
    request.payload.data = body;
    request.payload.size = how & FULL ? request.block1.size : take_byte(input);
    send_request(&request, input);
}

void fuzz_one(span *input) {
    notary_rewind();
    send_request(&(pqb_coap_message){.code = PQB_COAP_GET, .path = "nonce"}, &(span){echo, 0});
    for (unsigned i = 0; i < MAX_STEPS && input->size > 0; i++) {
        const uint8_t how = take_byte(input);
        if (how % 4 == 3) {
            (how & SHORT ? check_in_short : check_in)(input);
        } else {
            ask(input, how);
        }
    }
}
