#include "tests/ota/real_server.h"
#include "tests/fleet/one_checkin.h"

#include <sqlite3.h>

#include "host/base/file.h"
#include "host/fleet/enrolment.h"
#include "host/fleet/threats.h"
#include "tests/attest/fixture.h"

real_server server;

static void open_judge(void) {
    const key_set *keys = product_keys(0);
    server.judge = (checkin_judge){
        .keys = {xwing_private_key(keys->key[KEY_SERVER_MLKEM], keys->key[KEY_SERVER_X25519])},
        .key_count = 1};
    assert_true(judge_open(&server.judge, server.path));
}

void server_begin(void) {
    server = (real_server){.folder = folder_temporary(), .now = 1800000000};
    server.path = text_format("%s/fleet.db", server.folder);
    open_judge();
    applicant device = {.identity = *expecting(V1).identity,
                        .factory = {.version = version_pack(STATUS.version), .counter = 1}};
    memcpy(device.factory.image, STATUS.image_digest, DIGEST_SIZE);
    memcpy(server.device, device.identity.id, sizeof server.device);
    const enroll_request request = {.applicants = &device, .count = 1, .trust_image = true};
    assert_true(fleet_enroll(&server.judge.fleet, &request, &(enroll_result){0}));
}

void server_end(void) {
    judge_close(&server.judge);
    folder_discard(&server.folder);
    text_free(&server.path);
}

void server_restart(void) {
    judge_close(&server.judge);
    memset(server.request, 0, sizeof server.request);
    open_judge();
}

/* What the sqlite3 command does for .backup and .restore. */
static void copy_database(bool restores) {
    AUTO_TEXT path = text_format("%s/backup.db", server.folder);
    sqlite3 *live = NULL;
    sqlite3 *backup = NULL;
    assert_int_equal(sqlite3_open(server.path, &live), SQLITE_OK);
    assert_int_equal(sqlite3_open(path, &backup), SQLITE_OK);
    sqlite3_backup *copy =
        sqlite3_backup_init(restores ? live : backup, "main", restores ? backup : live, "main");
    assert_int_equal(sqlite3_backup_step(copy, -1), SQLITE_DONE);
    assert_int_equal(sqlite3_backup_finish(copy), SQLITE_OK);
    sqlite3_close(live);
    sqlite3_close(backup);
}

void server_back_up(void) {
    copy_database(false);
}

void server_restore(void) {
    copy_database(true);
}

static pqb_coap_bytes answer_short(pqb_coap_bytes body) {
    assert_int_equal(body.size, PQB_SHORT_SIZE);
    if (memcmp(server.request, body.data, body.size) != 0) {
        memcpy(server.request, body.data, body.size);
        server.shorts++;
        server.outcome = judge_check_in(&server.judge, (span){body.data, body.size}, ++server.now,
                                        server.response);
    }
    return (pqb_coap_bytes){server.response, PQB_SHORT_SIZE};
}

static pqb_coap_bytes answer_block(const pqb_coap_message *request) {
    static uint8_t body[PQB_CHECKIN_SIZE];
    static uint8_t judged[PQB_CHECKIN_SIZE];
    static uint8_t response[PQB_RESPONSE_SIZE];
    memcpy(body + request->block1.offset, request->payload.data, request->payload.size);
    if (!request->block1.more && memcmp(body, judged, sizeof body) != 0) {
        memcpy(judged, body, sizeof body);
        server.fulls++;
        (void)judge_check_in(&server.judge, (span){body, sizeof body}, ++server.now, response);
    }
    return (pqb_coap_bytes){response, request->block1.more ? 0 : sizeof response};
}

void server_answer(const pqb_coap_message *request) {
    uint8_t nonce[PQB_CHECKIN_NONCE_SIZE];
    pqb_coap_message response = wire_response(request, PQB_COAP_SUCCESS + 4);
    response.block1 = request->block1;
    if (request->code == PQB_COAP_GET) {
        assert_true(nonce_make(&server.judge.challenges, ++server.now, nonce));
        response.payload = (pqb_coap_bytes){nonce, sizeof nonce};
    } else {
        response.payload =
            request->block1.size != 0 ? answer_block(request) : answer_short(request->payload);
    }
    assert_string_equal(error_message(), "");
    if (!server.is_mute) {
        wire_deliver(&response, 0);
    }
}

checkin_outcome server_post(const uint8_t request[PQB_SHORT_SIZE]) {
    uint8_t response[PQB_RESPONSE_SIZE];
    return judge_check_in(&server.judge, (span){request, PQB_SHORT_SIZE}, ++server.now, response);
}

device_report server_report(void) {
    fleet_device device = {0};
    device_ref which = {.name = "the device"};
    memcpy(which.id, server.device, sizeof which.id);
    assert_true(device_get(&server.judge.fleet, &which, &device));
    return device.report;
}

void server_order_threat(pqb_threat level) {
    assert_true(fleet_set_threat(&server.judge.fleet,
                                 &(threat_request){.scope = SCOPE_FLEET, .level = level}));
}
