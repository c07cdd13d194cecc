/* Asks for evidence and a check-in, sleeps, and then reaches for the HMAC peripheral. */
#include "examples/console.h"
#include "lib/format/protocol.h"
#include "pqboot/app.h"
#include "pqboot/app_service.h"

extern const volatile uint32_t hmac_registers[];

static const uint8_t nonce[PQB_CHECKIN_NONCE_SIZE] = {1};

static void print_token(const pqb_answer *answer) {
    static const char digits[] = "0123456789ABCDEF";
    print("token ");
    for (uint32_t i = 0; i < answer->size; i++) {
        const uint8_t byte = ((const uint8_t *)answer->data)[i];
        print((const char[]){digits[byte >> 4], digits[byte & 15], '\0'});
    }
    print("\n");
}

int main(void) {
    uint32_t *step = pqb_app_place();
    for (pqb_err result = PQB_OK; result == PQB_OK;) {
        pqb_answer answer;
        if (pqb_app_collect(&answer) != PQB_REQUEST_NONE) {
            print(answer.result == PQB_OK ? "visitor: answered\n" : "visitor: refused\n");
            if (*step == 1) {
                print_token(&answer);
            }
        }
        switch ((*step)++) {
        case 0:
            result = pqb_app_ask_evidence(nonce, sizeof nonce, PQB_MEASURE_FRESH);
            break;
        case 1:
            result = pqb_app_ask_seal(nonce, sizeof nonce);
            break;
        case 2:
            pqb_app_sleep();
            break;
        case 3:
            print_number(hmac_registers[0]);
            print("visitor: reached HMAC\n");
            break;
        default:
            return 0;
        }
    }
    return 0;
}
