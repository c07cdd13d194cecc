/* The devices of scripts/demo-fleet: mock devices 1 to COUNT, which start on IMAGE and go on
 * checking in and updating until the server stops answering. They run no firmware, and an image
 * that holds FAULTY_MARK fails its trial. The server's key comes from the folder ./keys. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/base/file.h"
#include "host/cli/cli.h"
#include "host/fleet/release_file.h"
#include "tests/fleet/client.h"
#include "tests/fleet/mock_device.h"
#include "tests/fleet/mock_software.h"

#define FAULTY_MARK "this firmware faults"

enum {
    PORT,
    COUNT,
    SECONDS,
    BUNDLE,
    IMAGE
};

enum {
    /* Of each hundred devices, those with these numbers are in trouble. */
    MODIFIED = 7,
    TAMPERED = 13,
    CRASHING = 41,
    VANISHING = 77,

    ROUNDS_BEFORE_VANISHING = 8,
    FAULT_CAUSE = 5, /* a load access fault */
    FAULT_ADDRESS = 0x42001a2c,
    BLOCKS_OF_1024 = 6,
};

typedef struct {
    hpke_suite *suite;
    xwing_key *server_key;
    client link;
    uint32_t round;
} world;

static bool check_in(world *in, mock_device *device, pqb_response *answer) {
    encrypted_checkin encrypted;
    pqb_claims *claims = &device->claims;
    claims->mode = claims->threat == PQB_THREAT_HIGH       ? PQB_MODE_PQC
                   : claims->threat == PQB_THREAT_ELEVATED ? PQB_MODE_HYBRID
                                                           : PQB_MODE_SEALED;
    if (!client_get_nonce(&in->link) ||
        !mock_device_encrypt(device, in->suite, in->server_key, in->link.last.payload,
                             &encrypted) ||
        !client_post(&in->link, encrypted.request, BLOCKS_OF_1024)) {
        return false;
    }
    if (!mock_device_decrypt(in->suite, &encrypted, in->link.last.payload, answer) ||
        !answer->accepted) {
        *answer = (pqb_response){0};
        return true;
    }
    claims->raised = 0;
    if (answer->threat != PQB_THREAT_UNCHANGED) {
        claims->threat = claims->stored_threat = answer->threat;
    }
    return true;
}

static bool download(world *in, const pqb_offer *offer, buffer *file) {
    AUTO_TEXT name = text_hex(offer->blob, sizeof offer->blob);
    AUTO_TEXT path = text_format("blob/%s", name);
    AUTO_BUFFER blob = {0};
    while (blob.size < pqb_blob_data_offset(offer->size) + offer->size) {
        const question next = {.path = path,
                               .block2 = BLOCK(blob.size / PQB_CHUNK_SIZE, 0, BLOCKS_OF_1024)};
        if (client_ask(&in->link, &next) != 205) {
            return false;
        }
        buffer_append(&blob, in->link.last.payload, in->link.last.size);
    }
    return mock_blob_decrypt(in->suite, offer, span_of(&blob), file);
}

static bool revert(pqb_claims *claims, span file) {
    if (!release_identify("the update", file, claims->reverted)) {
        return false;
    }
    memcpy(claims->rejection.label, claims->reverted, PQB_LABEL_SIZE);
    claims->rejection.reason = claims->last_failure = PQB_ERR_TRIAL_FAULT;
    claims->rejection.reverted = 1;
    claims->rejection.count++;
    return true;
}

/* Takes the offer in `answer`, and leaves the next answer there. One that cannot be had, or is not
 * an image, is left alone. */
static bool update(world *in, mock_device *device, pqb_response *answer) {
    AUTO_BUFFER file = {0};
    pqb_claims *claims = &device->claims;
    pqb_claims updated = *claims;
    if (!download(in, &answer->offer, &file) ||
        !mock_claim_image("the update", span_of(&file), &updated)) {
        error_clear();
        *answer = (pqb_response){0};
        return true;
    }
    if (memmem(file.data, file.size, FAULTY_MARK, strlen(FAULTY_MARK)) != NULL) {
        return revert(claims, span_of(&file)) && check_in(in, device, answer);
    }
    *claims = updated;
    claims->trial = 1;
    const bool reported = check_in(in, device, answer);
    claims->trial = 0;
    return reported && check_in(in, device, answer);
}

/* Batteries start at many charges, mostly high ones. They drain, and are changed when empty. */
static uint32_t battery_band(uint32_t number, uint32_t round) {
    const uint32_t lot = number * 37 % 100;
    const uint32_t used = lot * lot * lot / 11000 + round * (1 + number % 3) / 4;
    return (100 - used % 100) / PQB_BATTERY_BAND * PQB_BATTERY_BAND;
}

static bool wake(world *in, mock_device *device, uint32_t number) {
    const uint32_t fate = number % 100;
    pqb_response answer;
    if (fate == VANISHING && in->round >= ROUNDS_BEFORE_VANISHING) {
        return true;
    }
    device->claims.battery = battery_band(number, in->round);
    bool done = check_in(in, device, &answer);
    while (done && answer.offer.size != 0 && fate != MODIFIED) {
        done = update(in, device, &answer);
    }
    return done;
}

static bool prepare(mock_device *device, uint32_t number, const cli_args *args) {
    pqb_claims *claims = &device->claims;
    if (!mock_device_init(device, number) ||
        !mock_claim_files(args->operands[BUNDLE], args->operands[IMAGE], claims)) {
        return false;
    }
    claims->handoff = PQB_HANDOFF_LOCKED;
    claims->bootloader.revision = PQB_RATCHET_KEPT;
    if (number % 100 == MODIFIED) {
        claims->image[0] ^= 1;
    } else if (number % 100 == TAMPERED) {
        claims->threat = claims->stored_threat = PQB_THREAT_HIGH;
        claims->raised = 1;
        claims->last_failure = PQB_ERR_THREAT_TAMPER;
    } else if (number % 100 == CRASHING) {
        claims->faults = (pqb_claimed_faults){4, FAULT_CAUSE, FAULT_ADDRESS};
    }
    return true;
}

static uint32_t operand(const cli_args *args, int index) {
    return (uint32_t)strtoul(args->operands[index], NULL, 10);
}

/* The first round is hurried, and its end is announced. */
static bool run(const cli_args *args) {
    const uint32_t count = operand(args, COUNT);
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    AUTO_XWING_KEY key = mock_server_key("keys");
    AUTO_BUFFER memory = {0};
    mock_device *devices = (mock_device *)buffer_extend(&memory, 0, count * sizeof *devices);
    world in = {.suite = suite, .server_key = key};
    bool runs = count != 0 && key != NULL && client_open(&in.link, (uint16_t)operand(args, PORT));
    for (uint32_t i = 0; runs && i < count; i++) {
        runs = prepare(&devices[i], i + 1, args) && wake(&in, &devices[i], i + 1);
    }
    runs = runs && puts("Every device has checked in.") >= 0 && fflush(stdout) == 0;
    for (in.round = 1; runs; in.round++) {
        for (uint32_t i = 0; runs && i < count; i++) {
            usleep(operand(args, SECONDS) * 1000000 / count);
            error_clear();
            runs = wake(&in, &devices[i], i + 1) || in.link.last.code != 0; /* it may be busy */
        }
    }
    return false;
}

int main(int argc, char **argv) {
    static const cli_option options[] = {{0}};
    static const cli_command command = {.name = "simulated_fleet",
                                        .operands = "PORT COUNT SECONDS BUNDLE IMAGE",
                                        .summary = "Act as devices that check in every SECONDS",
                                        .options = options,
                                        .run = run};
    if (cli_run(&command, argc - 1, argv + 1)) {
        return 0;
    }
    fprintf(stderr, "simulated_fleet: %s\n", error_message());
    return 2;
}
