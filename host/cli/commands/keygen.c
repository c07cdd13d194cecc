#include <strings.h>

#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/cli/passphrase.h"
#include "host/image/describe.h"
#include "host/image/keys/key_folder.h"

static bool is_choice(const char *text, const char *short_name, const char *algorithm) {
    return strcasecmp(text, short_name) == 0 || strcasecmp(text, algorithm) == 0;
}

static bool choose_root(const char *text, pqb_slhdsa_set *set) {
    const bool small = text != NULL && is_choice(text, "128s", ALGORITHM_ROOT_128S);
    *set = small ? PQB_SLHDSA_128S : PQB_SLHDSA_256S;
    return text == NULL || small || is_choice(text, "256s", ALGORITHM_ROOT_256S) ||
           FAIL(ERROR_INPUT, "--root: '%s' is neither 256s nor 128s", text);
}

static bool choose_hybrid(const char *text, const key_set *old, pqb_mldsa_set *set) {
    if (text == NULL) {
        *set = old->key[KEY_HYBRID] != NULL ? key_hybrid_set(old->key[KEY_HYBRID]) : PQB_MLDSA_44;
        return true;
    }
    *set = is_choice(text, "65", ALGORITHM_MLDSA_65) ? PQB_MLDSA_65 : PQB_MLDSA_44;
    return *set == PQB_MLDSA_65 || is_choice(text, "44", ALGORITHM_MLDSA_44) ||
           FAIL(ERROR_INPUT, "--hybrid: '%s' is neither 44 nor 65", text);
}

static bool make_keys(const cli_args *args, key_set *keys) {
    const char *old = cli_value(args, "root-from");
    const bool spare = cli_flag(args, "spare-root");
    unsigned fresh = KEYS_IMAGE | KEYS_SERVER;
    if (old == NULL) {
        fresh |= spare ? KEYS_ROOTS : KEYS_ROOT;
    } else if (spare || cli_flag(args, "root")) {
        return FAIL(ERROR_INPUT,
                    "--root-from keeps the root keys, so --root and --spare-root do not apply");
    } else {
        /* The old hybrid key is read only so that its successor is of the same set. */
        const unsigned hybrid = key_folder_has(old, KEY_HYBRID) ? 1U << KEY_HYBRID : 0;
        if (!key_folder_load(old, KEYS_ROOTS | hybrid, keys)) {
            return false;
        }
    }
    pqb_slhdsa_set root;
    pqb_mldsa_set hybrid;
    return choose_root(cli_value(args, "root"), &root) &&
           choose_hybrid(cli_value(args, "hybrid"), keys, &hybrid) &&
           key_set_generate(keys, fresh, root, hybrid);
}

static void report(const char *folder, const key_set *keys, bool encrypted) {
    json_t *list = json_object();
    output_text("Wrote keys to %s, %s a passphrase:\n", folder, encrypted ? "with" : "without");
    AUTO_TABLE table = table_new(2, "\t");
    for (key_id id = 0; id < KEY_COUNT; id++) {
        if (keys->key[id] != NULL) {
            const bool private = (keys->private_keys & 1U << id) != 0;
            json_t *entry = describe_key(keys->key[id]);
            json_object_set_new(entry, "private", json_boolean(private));
            json_object_set_new(list, key_name(id), entry);
            table_cell(&table, "%s", key_name(id));
            table_cell(&table, "%s%s", key_algorithm(keys->key[id]),
                       private ? "" : " (public key only)");
        }
    }
    output_table(&table);
    output_json(
        json_pack("{so sb so}", "folder", json_text(folder), "encrypted", encrypted, "keys", list));
}

static bool run(const cli_args *args) {
    const char *folder = args->operands[0];
    const char *file = cli_value(args, "passphrase-file");
    const bool encrypt = cli_flag(args, "encrypt") || passphrase_is_given(file);
    AUTO_KEY_SET keys = {0};
    AUTO_BUFFER passphrase = {0};
    if (folder[0] == '\0') {
        return FAIL(ERROR_INPUT, "the name of the key folder is empty");
    }
    if (!key_folder_is_unused(folder) || !make_keys(args, &keys) ||
        (encrypt && !passphrase_get(file, folder, true, &passphrase)) ||
        !key_folder_save(folder, &keys, encrypt ? &passphrase : NULL)) {
        return false;
    }
    report(folder, &keys, encrypt);
    return true;
}

static const cli_option options[] = {
    {.name = "root",
     .values = "SET",
     .help = "the root key's SLH-DSA-SHA2 set: 256s (default) or 128s"},
    {.name = "hybrid", .values = "SET", .help = "the hybrid key's ML-DSA set: 44 (default) or 65"},
    {.name = "spare-root", .help = "also make root-spare, which can retire the root key"},
    {.name = "root-from",
     .values = "OLDKEYS",
     .help = "rotate: copy only the public root keys, and make the rest anew"},
    PASSPHRASE_OPTION,
    {.name = "encrypt", .help = "ask for a passphrase on the terminal"},
    {0},
};

const cli_command keygen_command = {
    .name = "keygen",
    .operands = "KEYS",
    .summary = "Make a folder of root, image and server keys",
    .details =
        "Each key is written as NAME.pem (PKCS#8, mode 0600) and NAME.pub.pem. No key is ever\n"
        "overwritten. Private keys are encrypted if a passphrase is given.",
    .options = options,
    .run = run,
};
