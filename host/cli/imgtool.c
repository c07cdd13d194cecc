#include "host/cli/imgtool.h"

#include <stddef.h>
#include <string.h>

#include "host/base/buffer.h"
#include "host/base/error.h"

enum {
    MAX_SPELLINGS = 6
};

static const struct {
    const char *command;
    const char *options[MAX_SPELLINGS];
    const char *advice;
} habits[] = {
    {"create", {""}, "use 'pqboot sign'"},
    {"dumpinfo", {""}, "use 'pqboot inspect'"},
    {"getpub", {""}, "keygen writes NAME.pub.pem, and provision puts the root key in a device"},
    {"getpubhash", {""}, "'pqboot inspect' shows a key's hash"},
    {"version", {""}, "use 'pqboot --version'"},
    {"keygen", {"-k", "--key", "-t", "--type"}, "it makes every key at once, in the folder KEYS"},
    {"keygen", {"-p", "--password"}, "use --encrypt"},
    {"verify", {"-k"}, "give --keys the folder that keygen made"},
    {"sign", {"-k"}, "give --keys the folder that keygen made"},
    {"sign", {"-x", "--hex-addr"}, "use --slot-address"},
    {"sign", {"--max-align"}, "give --align the larger write unit"},
    {"sign", {"--fix-sig", "--fix-sig-pubkey", "--sig-out", "--vector-to-sign"}, "use --signer"},
    {"sign",
     {"-M", "--max-sectors", "--overwrite-only"},
     "leave it out, since pqboot always swaps and keeps its progress in a journal"},
    {"sign",
     {"-E", "--encrypt", "--encrypt-keylen", "--save-enctlv", "-c", "--clear"},
     "encrypted images are not supported"},
    {"sign",
     {"-L", "--load-addr"},
     "an image runs where its board's primary slot puts it; --header-address sets the header's "
     "field"},
    {"sign", {"-e", "--endian"}, "images are always little-endian"},
    {"sign", {"-d", "--dependencies"}, "there is only one image, so it has no dependencies"},
    {"sign", {"--boot-record"}, "leave it out, since 'pqboot attest' gives the evidence"},
    {"sign",
     {"--public-key-format", "--pad-sig"},
     "an image always has a key hash and an Ed25519 signature"},
};

static const char *find_advice(const char *command, const char *option) {
    for (size_t i = 0; i < sizeof habits / sizeof habits[0]; i++) {
        for (size_t k = 0; k < MAX_SPELLINGS && habits[i].options[k] != NULL; k++) {
            if (strcmp(habits[i].command, command) == 0 &&
                strcmp(habits[i].options[k], option) == 0) {
                return habits[i].advice;
            }
        }
    }
    return NULL;
}

bool imgtool_check_command(const char *name) {
    const char *advice = find_advice(name, "");
    return advice == NULL ||
           FAIL(ERROR_INPUT, "unknown command '%s', which is imgtool's; %s", name, advice);
}

bool imgtool_check_options(const char *command, int count, char **arguments) {
    for (int i = 0; i < count && strcmp(arguments[i], "--") != 0; i++) {
        const int length =
            strncmp(arguments[i], "--", 2) == 0 ? (int)strcspn(arguments[i], "=") : 2;
        AUTO_TEXT option = text_format("%.*s", length, arguments[i]);
        const char *advice = option[0] == '-' ? find_advice(command, option) : NULL;
        if (advice != NULL) {
            return FAIL(ERROR_INPUT, "unknown option '%s', which is imgtool's; %s", option, advice);
        }
    }
    return true;
}
