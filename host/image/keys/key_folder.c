#include "host/image/keys/key_folder.h"

#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/base/draft_folder.h"
#include "host/base/error.h"
#include "host/base/file.h"
#include "host/base/signals.h"
#include "host/image/keys/pem.h"

enum {
    MAX_KEY_FILE = 65536,
    FILE_COUNT = 2 * KEY_COUNT, /* file 2n is the public half of key n, and 2n + 1 the private */
};

static char *key_path(const char *folder, key_id id, bool private) {
    const size_t length = strlen(folder);
    return text_format("%s%s%s%s", folder, length == 0 || folder[length - 1] == '/' ? "" : "/",
                       key_name(id), private ? ".pem" : ".pub.pem");
}

static char *numbered_path(const char *folder, size_t file) {
    return key_path(folder, (key_id)(file / 2), file % 2 != 0);
}

static bool has_file(const char *folder, key_id id, bool private) {
    AUTO_TEXT path = key_path(folder, id, private);
    return file_exists(path);
}

bool key_folder_has(const char *folder, key_id id) {
    return has_file(folder, id, false);
}

/* Puts a key in the set, unless it is of the wrong kind or the set has another in its place. */
static bool adopt(key_set *keys, key_id id, const char *path, EVP_PKEY **key) {
    if (*key == NULL || !key_suits(id, *key, path)) {
        return false;
    }
    if (keys->key[id] != NULL && EVP_PKEY_eq(keys->key[id], *key) != 1) {
        return FAIL(ERROR_INPUT, "%s: it does not match the %s.pub.pem that is in use", path,
                    key_name(id));
    }
    if ((keys->private_keys & 1U << id) == 0) {
        key_free(&keys->key[id]);
        keys->key[id] = *key;
        *key = NULL;
    }
    return true;
}

static bool load_public(const char *folder, key_id id, key_set *keys) {
    AUTO_TEXT path = key_path(folder, id, false);
    AUTO_BUFFER text = {0};
    if (!file_read(path, MAX_KEY_FILE, &text)) {
        return false;
    }
    if (pem_classify(&text) >= PEM_PRIVATE) {
        return FAIL(ERROR_INPUT, "%s: it holds a private key, where a public one belongs", path);
    }
    AUTO_KEY key = pem_decode(path, &text, NULL);
    return adopt(keys, id, path, &key);
}

/* `passphrase` is filled when the first encrypted key needs it. */
static bool load_private(const char *folder, key_id id, passphrase_source source,
                         buffer *passphrase, key_set *keys) {
    AUTO_TEXT path = key_path(folder, id, true);
    AUTO_BUFFER text = {0};
    if (!file_read(path, MAX_KEY_FILE, &text) ||
        (key_folder_has(folder, id) && !load_public(folder, id, keys))) {
        return false;
    }
    const pem_kind kind = pem_classify(&text);
    if (kind == PEM_PUBLIC) {
        return FAIL(ERROR_INPUT, "%s: it holds a public key, where a private one belongs", path);
    }
    if (kind == PEM_ENCRYPTED && passphrase->size == 0 &&
        !(source.get != NULL ? source.get(source.context, path, passphrase)
                             : FAIL(ERROR_INPUT, "%s: needs a passphrase", path))) {
        return false;
    }
    AUTO_KEY key = pem_decode(path, &text, passphrase);
    if (!adopt(keys, id, path, &key)) {
        return false;
    }
    keys->private_keys |= 1U << id;
    return true;
}

/* imgtool takes one key's file where these commands take a folder. */
static bool check_not_file(const char *folder) {
    struct stat status;
    return stat(folder, &status) != 0 || S_ISDIR(status.st_mode) ||
           FAIL(ERROR_INPUT, "%s: it is a file, but --keys takes the folder that keygen makes",
                folder);
}

bool key_folder_load(const char *folder, unsigned mask, key_set *keys) {
    if (!check_not_file(folder)) {
        return false;
    }
    /* A private spare with no public half is a mistake: devices would silently get no spare. */
    if ((mask & KEYS_ROOT) != 0 && !has_file(folder, KEY_ROOT_SPARE, false) &&
        !has_file(folder, KEY_ROOT_SPARE, true)) {
        mask &= ~(unsigned)KEYS_SPARE;
    }
    for (key_id id = 0; id < KEY_COUNT; id++) {
        if ((mask & 1U << id) != 0 && !load_public(folder, id, keys)) {
            return false;
        }
    }
    return true;
}

bool key_folder_load_private(const char *folder, unsigned mask, passphrase_source source,
                             key_set *keys) {
    AUTO_BUFFER passphrase = {0};
    if (!check_not_file(folder)) {
        return false;
    }
    for (key_id id = 0; id < KEY_COUNT; id++) {
        if ((mask & 1U << id) != 0 && !load_private(folder, id, source, &passphrase, keys)) {
            return false;
        }
    }
    return true;
}

bool key_folder_load_signing(const char *folder, unsigned mask, passphrase_source source,
                             const char *signer, key_set *keys) {
    keys->signer = signer;
    return signer != NULL ? key_folder_load(folder, mask, keys)
                          : key_folder_load_private(folder, mask, source, keys);
}

bool key_folder_is_unused(const char *folder) {
    draft_folder_settle(folder);
    for (size_t file = 0; file < FILE_COUNT; file++) {
        AUTO_TEXT path = numbered_path(folder, file);
        if (file_exists(path)) {
            return FAIL(ERROR_INPUT, "%s: it already exists, and keys are never overwritten", path);
        }
    }
    return true;
}

/* The texts of absent keys stay empty. */
static bool encode_all(const key_set *keys, const buffer *passphrase, buffer texts[FILE_COUNT]) {
    for (size_t id = 0; id < KEY_COUNT; id++) {
        if (keys->key[id] != NULL && !pem_encode_public(keys->key[id], &texts[2 * id])) {
            return false;
        }
        if ((keys->private_keys & 1U << id) != 0 &&
            !pem_encode_private(keys->key[id], passphrase, &texts[2 * id + 1])) {
            return false;
        }
    }
    return true;
}

/* A new folder shows that mode. Reading the umask would mean setting it, for every thread. */
static void give_usual_mode(const char *folder) {
    AUTO_TEXT sample = text_format("%s/sample", folder);
    struct stat status;
    if (mkdir(sample, 0777) == 0 && stat(sample, &status) == 0) {
        chmod(folder, status.st_mode & ALLPERMS);
    }
    rmdir(sample);
}

static bool write_all(const char *folder, const buffer texts[FILE_COUNT]) {
    AUTO_DRAFT_FOLDER draft = {0};
    const bool exists = file_exists(folder);
    if (!(exists ? draft_folder_begin_inside : draft_folder_begin)(&draft, folder)) {
        return false;
    }
    for (size_t file = 0; file < FILE_COUNT; file++) {
        AUTO_TEXT path = numbered_path(draft.path, file);
        if (texts[file].size > 0 &&
            !file_create(path, texts[file].data, texts[file].size, file % 2 != 0 ? 0600 : 0644)) {
            return false;
        }
    }
    give_usual_mode(draft.path); /* others may read the public keys */
    return draft_folder_finish(&draft);
}

/* Makes the folder and writes into it. A failure removes the folders that were made. */
static bool write_folder(const char *folder, const buffer texts[FILE_COUNT]) {
    AUTO_HOLD held = signals_hold(); /* so that Ctrl-C leaves no part of a set */
    AUTO_TEXT ancestors = text_format("%s", folder);
    size_t missing = 0;
    for (char *path = ancestors; !file_exists(path) && strcmp(path, ".") != 0;
         path = dirname(path)) {
        missing++;
    }
    if (write_all(folder, texts)) {
        return true;
    }
    AUTO_TEXT made = text_format("%s", folder);
    for (char *path = made; missing-- > 0; path = dirname(path)) {
        rmdir(path);
    }
    return false;
}

bool key_folder_save(const char *folder, const key_set *keys, const buffer *passphrase) {
    buffer texts[FILE_COUNT] = {0};
    const bool done = key_folder_is_unused(folder) && encode_all(keys, passphrase, texts) &&
                      write_folder(folder, texts);
    for (size_t file = 0; file < FILE_COUNT; file++) {
        buffer_free(&texts[file]);
    }
    return done;
}
