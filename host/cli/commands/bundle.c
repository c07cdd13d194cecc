#include <inttypes.h>

#include "host/base/file.h"
#include "host/cli/commands.h"
#include "host/cli/guard.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/cli/passphrase.h"
#include "host/image/describe.h"
#include "host/image/keys/key_folder.h"
#include "host/image/policy/policy_describe.h"
#include "host/image/policy/policy_file.h"
#include "host/image/prepare/next_bundle.h"
#include "host/image/product_class.h"

/* Without its policy named, a later bundle would put a fleet on `default`. */
static bool check_first(const cli_args *args, const bundle_request *request) {
    return (request->epoch <= 1 && !request->spare) || cli_flag(args, "policy") ||
           FAIL(ERROR_INPUT,
                "%s replaces the devices' bundle, with its policy: give --from OLD to keep "
                "that, or name one with --policy",
                request->spare ? "a bundle of the spare root" : "an epoch above 1");
}

/* Options override what the request holds. */
static bool read_options(const cli_args *args, bundle_request *request) {
    const char *class = cli_value(args, "class");
    const char *vendor = cli_value(args, "vendor");
    if (class == NULL && vendor != NULL) {
        return FAIL(ERROR_INPUT, "--vendor only qualifies the name of a --class");
    }
    request->spare = request->spare || cli_flag(args, "spare");
    return cli_number(args, "epoch", 0, PQB_MAX_EPOCH, &request->epoch) &&
           cli_number(args, "counter", 0, UINT32_MAX, &request->counter) &&
           (class == NULL || class_parse(class, vendor, request->product_class)) &&
           (!cli_flag(args, "policy") ||
            policy_load_for_devices(cli_value(args, "policy"), &request->policy));
}

/* The public root keys beside the image keys are the ones that devices hold. */
static bool load_roots(const cli_args *args, key_set *roots) {
    const char *folder = cli_value(args, "keys");
    const char *vault = cli_value(args, "root-keys");
    return key_folder_load(vault == NULL || key_folder_has(folder, KEY_ROOT) ? folder : vault,
                           KEYS_ROOTS, roots);
}

static bool read_request(const cli_args *args, bundle_request *request) {
    const char *from = cli_value(args, "from");
    if (from == NULL) {
        *request = (bundle_request){.epoch = 1};
        return policy_load(NULL, &request->policy) && read_options(args, request) &&
               check_first(args, request);
    }
    AUTO_KEY_SET roots = {0};
    bundle_request old;
    if (!load_roots(args, &roots) || !next_bundle_read_old(from, &roots, &old)) {
        return false;
    }
    *request = old;
    request->epoch += old.epoch < PQB_MAX_EPOCH ? 1 : 0;
    return read_options(args, request) && next_bundle_check(from, &old, request);
}

static bool load_keys(const cli_args *args, key_id root, key_set *keys) {
    const char *folder = cli_value(args, "keys");
    const char *vault = cli_value(args, "root-keys");
    /* The public root key beside the image keys is the one that devices hold. */
    const unsigned held = key_folder_has(folder, root) ? 1U << root : 0;
    return key_folder_load(folder, KEYS_IMAGE | KEYS_SERVER | held, keys) &&
           key_folder_load_signing(vault != NULL ? vault : folder, 1U << root,
                                   passphrase_from(cli_value(args, "passphrase-file")),
                                   cli_value(args, "signer"), keys);
}

static bool run(const cli_args *args) {
    const char *path = args->operands[0];
    bundle_request request;
    AUTO_KEY_SET keys = {0};
    AUTO_BUFFER bytes = {0};
    AUTO_BUFFER file = {0};
    pqb_bundle bundle;
    if (!read_request(args, &request) || !guard_output(args, path) ||
        !load_keys(args, request.spare ? KEY_ROOT_SPARE : KEY_ROOT, &keys) ||
        !bundle_make(&keys, &request, &bytes) ||
        bundle_open(path, span_of(&bytes), &bundle) != PQB_OK ||
        !bundle_wrap(span_of(&bytes), &file) || !file_write(path, file.data, file.size, 0666)) {
        return false;
    }
    output_text("Wrote %s: epoch %" PRIu32 ", counter %" PRIu32
                ", policy %s, class %s, signed by %s.\n",
                path, request.epoch, request.counter, policy_name(&request.policy).text,
                class_name(request.product_class).text, key_name(bundle_signer(&bundle, &keys)));
    json_t *description = describe_bundle(&bundle);
    json_object_set_new(description, "file", json_text(path));
    output_json(description);
    return true;
}

static const cli_option options[] = {
    {.name = "keys", .values = "KEYS", .help = "the folder of keys", .use = CLI_REQUIRED},
    {.name = "from",
     .values = "OLD",
     .help = "keep this bundle's policy, class and counter, and take the next epoch"},
    {.name = "policy",
     .values = "NAME|FILE",
     .help = "a shipped policy or a file (default: default)"},
    {.name = "epoch",
     .values = "N",
     .help = "devices take only a higher epoch than theirs (default 1)"},
    {.name = "counter",
     .values = "N",
     .help = "the least security counter of an image (default 0)"},
    CLASS_OPTION,
    VENDOR_OPTION,
    {.name = "spare", .help = "sign with root-spare, which retires the root key"},
    {.name = "root-keys",
     .values = "DIR",
     .help = "the folder with the private root key (default: KEYS)"},
    PASSPHRASE_OPTION,
    SIGNER_OPTION,
    {0},
};

const cli_command bundle_command = {
    .name = "bundle",
    .operands = "OUT",
    .summary = "Sign the image keys and a policy with the root key",
    .details = "A bundle tells a device which keys, class and counter admit an image, and how to\n"
               "re-check it. The root key is the only private key that this needs. Every bundle\n"
               "after the first needs --from or --policy.",
    .options = options,
    .run = run,
};
