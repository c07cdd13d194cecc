/* Asks for evidence, reports a threat, seals a check-in and sleeps. Woken, it opens the response
 * that it finds in pqb_app_place(), twice. It runs the same under both hand-offs. */
#include "examples/console.h"
#include "lib/format/protocol.h"
#include "pqboot/app.h"
#include "pqboot/app_service.h"

typedef struct {
    uint8_t response[PQB_RESPONSE_SIZE];
    uint32_t step;
} progress;

static const uint8_t nonce[PQB_CHECKIN_NONCE_SIZE] = {0x01};

static void say(const char *name, uint32_t number) {
    print(name);
    print_number(number);
    print("\n");
}

static void show_answer(void) {
    pqb_answer answer;
    const pqb_request request = pqb_app_collect(&answer);
    if (request == PQB_REQUEST_NONE) {
        return;
    }
    if (answer.result != PQB_OK) {
        say("asker: refused ", answer.result);
    } else if (request == PQB_REQUEST_CHECKIN_OPEN) {
        say("asker: offered ", ((const pqb_offer *)answer.data)->size);
    } else {
        say("asker: answered ", request);
    }
    say("asker: threat ", pqb_app_status()->stored_threat);
}

static pqb_err take_step(progress *kept) {
    switch (kept->step++) {
    case 0:
        return pqb_app_ask_evidence(nonce, sizeof nonce, PQB_MEASURE_FRESH);
    case 1:
        return pqb_app_report_threat(PQB_THREAT_HIGH);
    case 2:
        return pqb_app_ask_seal(nonce, sizeof nonce);
    case 3:
        pqb_app_sleep();
        return PQB_OK;
    case 4:
    case 5:
        return pqb_app_ask_open(kept->response, sizeof kept->response);
    default:
        return PQB_NO_FAILURE;
    }
}

int main(void) {
    pqb_err result = PQB_OK;
    while (result == PQB_OK) {
        show_answer();
        result = take_step(pqb_app_place());
    }
    say("asker: ended ", result);
    return 0;
}
