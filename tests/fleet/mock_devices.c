/* Mock devices for test scripts, named by number:
 *
 *   mock_devices make FOLDER FIRST LAST BUNDLE IMAGE...   FOLDER/N, as provision and --stage would
 *   mock_devices checkin PORT FIRST LAST BUNDLE IMAGE     one JSON object for each response
 *   mock_devices short PORT N N BUNDLE IMAGE --chain FILE the same, for the chain's next step
 *
 * It takes the server's key and the root key from the folder ./keys. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/file.h"
#include "host/base/names.h"
#include "host/cli/cli.h"
#include "host/cli/output.h"
#include "host/fleet/blob.h"
#include "host/fleet/release_file.h"
#include "host/image/keys/key_folder.h"
#include "host/image/verify.h"
#include "host/provision/json_file.h"
#include "host/provision/known.h"
#include "lib/crypto/bytes.h"
#include "tests/fleet/client.h"
#include "tests/fleet/mock_device.h"
#include "tests/fleet/mock_software.h"

enum {
    ACTION,
    PLACE,
    FIRST,
    LAST,
    BUNDLE,
    IMAGE
};

static uint32_t number_in(const char *text) {
    return text != NULL ? (uint32_t)strtoul(text, NULL, 0) : 0;
}

static bool copy_record(const char *from, const char *to) {
    AUTO_TEXT source = text_format("%s/" KNOWN_FILE, from);
    AUTO_TEXT target = text_format("%s/" KNOWN_FILE, to);
    AUTO_JSON record = json_file_read(source, 1);
    return record != NULL && json_file_write(target, record);
}

static bool make(const cli_args *args, mock_device *device, uint32_t number) {
    AUTO_TEXT folder = text_format("%s/%u", args->operands[PLACE], number);
    AUTO_TEXT first = text_format("%s/%s", args->operands[PLACE], args->operands[FIRST]);
    AUTO_BUFFER file = {0};
    span bytes;
    pqb_bundle bundle;
    if (!mock_read_bundle(args->operands[BUNDLE], &file, &bytes, &bundle) || !folder_make(folder)) {
        return false;
    }
    memcpy(device->identity.product_class, bundle.head.product_class, PQB_CLASS_SIZE);
    if (strcmp(folder, first) != 0) {
        return identity_write(folder, &device->identity) && copy_record(first, folder);
    }
    AUTO_KEY_SET keys = {0};
    pqb_root_key roots[PQB_ROOT_COUNT];
    bool made = identity_write(folder, &device->identity) &&
                key_folder_load("keys", KEYS_ROOTS, &keys) && key_set_roots(&keys, roots);
    for (size_t i = IMAGE; made && i < args->operand_count; i++) {
        AUTO_BUFFER image = {0};
        made = file_read(args->operands[i], CONTAINER_MAX_FILE, &image) &&
               known_record(folder, roots, bytes, span_of(&image));
    }
    return made;
}

static bool claim_rejection(const cli_args *args, pqb_claims *claims) {
    const bool reverted = cli_flag(args, "reverted");
    const char *path = cli_value(args, reverted ? "reverted" : "dropped");
    AUTO_BUFFER file = {0};
    pqb_image image;
    uint8_t digest[DIGEST_SIZE];
    if (path == NULL) {
        return true;
    }
    if (!file_read(path, CONTAINER_MAX_FILE, &file) ||
        image_peek(path, span_of(&file), &image) != PQB_OK ||
        !(reverted ? release_identify(path, span_of(&file), digest)
                   : hash_bytes("SHA256", file.data, image.tail_offset, digest))) {
        return false;
    }
    memcpy(claims->rejection.label, digest, PQB_LABEL_SIZE);
    claims->rejection.reason = claims->last_failure;
    claims->rejection.reverted = reverted;
    claims->rejection.count = cli_flag(args, "count") ? number_in(cli_value(args, "count")) : 1;
    return true;
}

static bool make_checkin(const cli_args *args, mock_device *device, hpke_suite *suite, client *link,
                         encrypted_checkin *encrypted) {
    pqb_claims *claims = &device->claims;
    claims->trial = cli_flag(args, "trial");
    claims->bootloader.minor = (uint8_t)number_in(cli_value(args, "bootloader"));
    device->keeps_sequence = cli_flag(args, "batch");
    claims->sequence = (pqb_sequence){1, number_in(cli_value(args, "batch")), 0};
    claims->raised = cli_flag(args, "raised");
    claims->faults.count = number_in(cli_value(args, "faults"));
    claims->faults.cause = claims->faults.count != 0 ? 2 : 0;
    claims->faults.address = claims->faults.count != 0 ? 0x42000010 : 0;
    claims->battery = cli_flag(args, "battery") ? number_in(cli_value(args, "battery")) : 100;
    claims->last_failure = number_in(cli_value(args, "failure"));
    claims->threat = claims->stored_threat = number_in(cli_value(args, "threat"));
    claims->handoff = cli_flag(args, "monitor") ? PQB_HANDOFF_MONITOR : PQB_HANDOFF_LOCKED;
    AUTO_MOCK_DEVICE victim = {0};
    if (cli_flag(args, "as") && mock_device_init(&victim, number_in(cli_value(args, "as")))) {
        memcpy(claims->id, victim.claims.id, sizeof claims->id);
    }
    AUTO_XWING_KEY key = mock_server_key(cli_flag(args, "keys") ? cli_value(args, "keys") : "keys");
    if (key == NULL || !mock_claim_files(args->operands[BUNDLE], args->operands[IMAGE], claims) ||
        !claim_rejection(args, claims) || !client_get_nonce(link)) {
        return false;
    }
    link->last.payload[0] ^= cli_flag(args, "own-nonce");
    return mock_device_encrypt(device, suite, key, link->last.payload, encrypted);
}

/* Saves the release in the place of its fetched blob. */
static bool decrypt(const char *path, hpke_suite *suite, const pqb_offer *offer) {
    AUTO_BUFFER blob = {0};
    AUTO_BUFFER plain = {0};
    const bool opened = file_read(path, CONTAINER_MAX_FILE, &blob) &&
                        mock_blob_decrypt(suite, offer, span_of(&blob), &plain);
    return opened ? file_write(path, plain.data, plain.size, 0666)
                  : FAIL(ERROR_REFUSED, "%s: it does not decrypt", path);
}

static bool check_in(const cli_args *args, mock_device *device, uint32_t number) {
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    AUTO_CLIENT link = {0};
    AUTO_BUFFER saved = {0};
    encrypted_checkin encrypted;
    const char *replay = cli_value(args, "replay");
    if (!client_open(&link, (uint16_t)number_in(args->operands[PLACE])) ||
        !(replay != NULL
              ? file_read(replay, sizeof encrypted, &saved) && saved.size == sizeof encrypted
              : make_checkin(args, device, suite, &link, &encrypted))) {
        return false;
    }
    if (replay != NULL) {
        memcpy(&encrypted, saved.data, sizeof encrypted);
    }
    if (cli_flag(args, "save")) {
        return file_write(cli_value(args, "save"), &encrypted, sizeof encrypted, 0666);
    }
    if (!client_post(&link, encrypted.request, 6)) {
        return false;
    }
    pqb_response answer = {0};
    const bool opened = mock_device_decrypt(suite, &encrypted, link.last.payload, &answer);
    const bool offers = !pqb_all(&answer.offer, 0, sizeof answer.offer);
    output_json(json_pack("{si sb sb ss? ss? si so}", "device", number, "opened", opened,
                          "accepted", answer.accepted, "threat",
                          opened ? threat_name(answer.threat) : NULL, "offer",
                          offers ? version_name(answer.offer.version).text : NULL, "size",
                          answer.offer.size, "blob", json_hex(answer.offer.blob, 32)));
    pqb_chain_step step = {0};
    if (cli_flag(args, "chain") &&
        !(mock_chain_begin(suite, &encrypted, link.last.payload, &step) &&
          file_write(cli_value(args, "chain"), &step, sizeof step, 0666))) {
        return false;
    }
    return !cli_flag(args, "decrypt") || decrypt(cli_value(args, "decrypt"), suite, &answer.offer);
}

/* Takes the next step of the chain in its file, after any that are to be skipped. */
static bool make_short(const cli_args *args, hpke_suite *suite, pqb_chain_step *step,
                       uint8_t request[PQB_SHORT_SIZE]) {
    const char *path = cli_value(args, "chain");
    pqb_short_status status = {.battery = (uint8_t)number_in(cli_value(args, "battery")),
                               .raised = cli_flag(args, "raised")};
    status.faults = (uint8_t)number_in(cli_value(args, "faults"));
    status.threat = status.stored_threat = (uint8_t)number_in(cli_value(args, "threat"));
    pqb_store_le16(status.last_failure, (uint16_t)number_in(cli_value(args, "failure")));
    AUTO_BUFFER saved = {0};
    bool made = file_read(path, sizeof *step, &saved) && saved.size == sizeof *step;
    if (made) {
        memcpy(step, saved.data, sizeof *step);
    }
    for (uint32_t i = 0; made && i <= number_in(cli_value(args, "skip")); i++) {
        made = mock_short_encrypt(suite, step, &status, request);
    }
    return made && file_write(path, step, sizeof *step, 0666);
}

static bool is_answered_alike(client *link, const uint8_t request[PQB_SHORT_SIZE],
                              const reply *first) {
    return client_post_short(link, request) &&
           memcmp(link->last.payload, first->payload, PQB_SHORT_SIZE) == 0;
}

static bool check_in_short(const cli_args *args) {
    const uint16_t port = (uint16_t)number_in(args->operands[PLACE]);
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    AUTO_CLIENT link = {0};
    AUTO_CLIENT other = {0};
    pqb_chain_step step;
    uint8_t request[PQB_SHORT_SIZE];
    if (!make_short(args, suite, &step, request) || !client_open(&link, port) ||
        !client_open(&other, port) || !client_post_short(&link, request)) {
        return false;
    }
    const reply first = link.last;
    const bool repeats = cli_flag(args, "repeat");
    pqb_short_order order = {0};
    const bool opened = mock_short_decrypt(suite, &step, first.payload, &order);
    output_json(json_pack("{sb sb ss? sb sb}", "opened", opened, "come", order.come, "threat",
                          opened ? threat_name(order.threat) : NULL, "same_again",
                          repeats && is_answered_alike(&link, request, &first), "same_elsewhere",
                          repeats && is_answered_alike(&other, request, &first)));
    return true;
}

static bool run(const cli_args *args) {
    if (strcmp(args->operands[ACTION], "short") == 0) {
        return check_in_short(args);
    }
    const bool makes = strcmp(args->operands[ACTION], "make") == 0;
    bool done = true;
    for (uint32_t number = number_in(args->operands[FIRST]);
         done && number <= number_in(args->operands[LAST]); number++) {
        AUTO_MOCK_DEVICE device = {0};
        done =
            mock_device_init(&device, number) && (makes ? make : check_in)(args, &device, number);
    }
    return done;
}

static const cli_option options[] = {
    {.name = "trial", .help = "claim to be on trial"},
    {.name = "monitor", .help = "claim the other hand-off"},
    {.name = "threat", .values = "N", .help = "claim this stored level"},
    {.name = "failure", .values = "N", .help = "claim this last failure"},
    {.name = "reverted", .values = "FILE", .help = "claim to have reverted this"},
    {.name = "dropped", .values = "FILE", .help = "claim to have dropped this"},
    {.name = "count", .values = "N", .help = "claim this many rejections, and not one"},
    {.name = "bootloader", .values = "N", .help = "claim the bootloader 0.N"},
    {.name = "batch", .values = "N", .help = "claim this place in the sequence"},
    {.name = "raised", .help = "claim a raise since the last response"},
    {.name = "as", .values = "N", .help = "claim another device's id"},
    {.name = "keys", .values = "DIR", .help = "encrypt to this server key"},
    {.name = "own-nonce", .help = "alter the server's nonce"},
    {.name = "save", .values = "FILE", .help = "keep the check-in, and do not send it"},
    {.name = "replay", .values = "FILE", .help = "send a kept check-in"},
    {.name = "decrypt", .values = "FILE", .help = "decrypt this blob with the offer's key"},
    {.name = "chain", .values = "FILE", .help = "keep the chain for short check-ins here"},
    {.name = "battery", .values = "N", .help = "claim this band"},
    {.name = "faults", .values = "N", .help = "claim so many illegal instructions in a row"},
    {.name = "skip", .values = "N", .help = "leave out so many steps of the chain"},
    {.name = "repeat", .help = "send a short check-in again, from the same port and another"},
    {0},
};

int main(int argc, char **argv) {
    static const cli_command command = {.name = "mock_devices",
                                        .operands = "ACTION PLACE FIRST LAST BUNDLE IMAGE...",
                                        .summary = "Act as devices",
                                        .options = options,
                                        .run = run};
    output_use_json();
    if (cli_run(&command, argc - 1, argv + 1)) {
        return 0;
    }
    fprintf(stderr, "mock_devices: %s\n", error_message());
    return 2;
}
