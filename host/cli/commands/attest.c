#include <openssl/rand.h>
#include <string.h>

#include "host/base/file.h"
#include "host/cli/commands.h"
#include "host/cli/guard.h"
#include "host/cli/print/appraisal.h"
#include "host/emulator/challenge.h"
#include "host/fleet/checkin.h"
#include "host/image/keys/key_folder.h"
#include "host/provision/folder.h"
#include "host/provision/json_file.h"
#include "host/provision/known.h"

enum {
    NONCE_SIZE = 32,
    TOKEN_FILE_LIMIT = 65536,
};

static bool choose_nonce(const cli_args *args, pqb_nonce *nonce) {
    const char *text = cli_value(args, "nonce");
    if (text == NULL && cli_flag(args, "token")) {
        return FAIL(ERROR_INPUT, "--token needs --nonce, the challenge that it must answer");
    }
    if (text == NULL) {
        nonce->size = NONCE_SIZE;
        return RAND_bytes(nonce->bytes, NONCE_SIZE) == 1 || openssl_fail("make a nonce");
    }
    const size_t size = strlen(text) / 2;
    nonce->size = (uint32_t)size;
    return (size >= PQB_NONCE_MIN && size <= PQB_NONCE_MAX &&
            hex_parse(text, nonce->bytes, size)) ||
           FAIL(ERROR_INPUT, "--nonce: '%s' is not %d to %d bytes in hexadecimal", text,
                PQB_NONCE_MIN, PQB_NONCE_MAX);
}

static bool obtain(const cli_args *args, const expectation *expected, buffer *token) {
    const char *saved = cli_value(args, "token");
    const char *save = cli_value(args, "save");
    if (saved != NULL) {
        return save == NULL ? file_read(saved, TOKEN_FILE_LIMIT, token)
                            : FAIL(ERROR_INPUT, "--token and --save exclude each other");
    }
    if (save != NULL && !guard_output(args, save)) {
        return false;
    }
    const pqb_measure measure = expected->fresh ? PQB_MEASURE_FRESH : PQB_MEASURE_AT_BOOT;
    if (!device_challenge(args->operands[0], expected->nonce, measure, token)) {
        print_no_evidence();
        return false;
    }
    return save == NULL || file_write(save, token->data, token->size, 0666);
}

/* The folder only names the device, by an id that is a digest of its key. */
static bool appraise_by_fleet(fleet *records, const evidence *token, expectation expected,
                              unsigned *failed) {
    fleet_device device = {0};
    uint8_t key[IDENTITY_KEY_SIZE];
    bool found = false;
    if (!device_find(records, expected.identity->id, &device, key, &found)) {
        return false;
    }
    if (found && !device.revoked) {
        return fleet_refresh(records) &&
               fleet_appraise(records, &device, key, token, expected, failed);
    }
    /* The fleet knows nothing of a stranger's software, so that is not held against it as well. */
    *failed = evidence_appraise(token, &expected);
    *failed = appraisal_is_authentic(*failed) ? 1U << CHECK_ENROLMENT : *failed;
    return true;
}

static bool appraise_by_folder(const char *folder, const evidence *token, expectation expected,
                               unsigned *failed) {
    known_software found;
    if (!known_look_up(folder, &token->claims, &found)) {
        return false;
    }
    expected.bundle_known = found.has_bundle;
    expected.image = found.has_image ? &found.image : NULL;
    *failed = evidence_appraise(token, &expected);
    return true;
}

static bool appraise(const cli_args *args, fleet *records, span bytes, expectation expected) {
    const char *folder = args->operands[0];
    const char *name = cli_flag(args, "token") ? cli_value(args, "token") : folder;
    evidence token;
    unsigned failed = 0;
    if (!evidence_parse(bytes, &token)) {
        return print_appraisal(name, NULL, 1U << CHECK_FORMAT);
    }
    return (cli_flag(args, "db") ? appraise_by_fleet(records, &token, expected, &failed)
                                 : appraise_by_folder(folder, &token, expected, &failed)) &&
           print_appraisal(name, &token.claims, failed);
}

static bool run(const cli_args *args) {
    board target;
    device_identity identity;
    pqb_nonce nonce = {0};
    expectation expected = {.identity = &identity, .fresh = cli_flag(args, "fresh")};
    AUTO_BUFFER token = {0};
    AUTO_FLEET records = {0};
    if (!choose_nonce(args, &nonce) ||
        !cli_number(args, "least-epoch", 0, PQB_MAX_EPOCH, &expected.least_epoch) ||
        !cli_number(args, "least-counter", 0, UINT32_MAX, &expected.least_counter) ||
        !device_board(args->operands[0], &target) || !identity_read(args->operands[0], &identity) ||
        (cli_flag(args, "db") && !fleet_open(&records, cli_value(args, "db"), DB_READ))) {
        return false;
    }
    expected.nonce = (span){nonce.bytes, nonce.size};
    return obtain(args, &expected, &token) && appraise(args, &records, span_of(&token), expected);
}

static const cli_option options[] = {
    {.name = "db", .values = "DB", .help = "judge by this fleet's devices and releases"},
    {.name = "fresh", .help = "require the image hashed afresh, not as its boot checked it"},
    {.name = "save", .values = "FILE", .help = "keep the token, a COSE_Sign1, in this file"},
    {.name = "token", .values = "FILE", .help = "appraise a saved token; the device is not run"},
    {.name = "nonce", .values = "HEX", .help = "the challenge, of 8 to 64 bytes (random)"},
    {.name = "least-epoch", .values = "N", .help = "distrust a bundle of a lower epoch"},
    {.name = "least-counter", .values = "N", .help = "distrust an image with a lower counter"},
    {0},
};

const cli_command attest_command = {
    .name = "attest",
    .operands = "DEVICE",
    .summary = "Challenge a device, and appraise its evidence",
    .details =
        "The bootloader answers, and the application is not started. The evidence is judged\n"
        "by what 'provision' and 'run --stage' recorded outside the device's flash, or with --db\n"
        "by the fleet's records, which it does not change.",
    .options = options,
    .run = run,
};
