#include "host/server/service/key_watch.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "host/image/keys/key_set.h"

/* What tells one state of a pair of files from another. Zeros unless both are there. */
typedef struct {
    struct {
        ino_t inode;
        off_t size;
        struct timespec changed;
    } files[2];
} pair_state;

typedef struct {
    char *path;
    pair_state seen;  /* at the last scan */
    pair_state tried; /* when it was last read */
    bool has_key;
    uint8_t digest[DIGEST_SIZE];
} watched;

static const pair_state absent;

static bool same_state(const pair_state *a, const pair_state *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static pair_state look_at(const char *folder) {
    static const key_id pair[] = {KEY_SERVER_MLKEM, KEY_SERVER_X25519};
    pair_state state;
    for (size_t i = 0; i < 2; i++) {
        AUTO_TEXT path = text_format("%s/%s.pem", folder, key_name(pair[i]));
        struct stat status;
        if (stat(path, &status) != 0) {
            return absent;
        }
        state.files[i].inode = status.st_ino;
        state.files[i].size = status.st_size;
        state.files[i].changed = status.st_ctim;
    }
    return state;
}

static size_t count_of(const key_watch *self) {
    return self->folders.size / sizeof(watched);
}

static watched *folder_at(const key_watch *self, size_t index) {
    return (watched *)self->folders.data + index;
}

static watched *watch(key_watch *self, const char *path) {
    for (size_t i = 0; i < count_of(self); i++) {
        if (strcmp(folder_at(self, i)->path, path) == 0) {
            return folder_at(self, i);
        }
    }
    watched *added = (watched *)buffer_extend(&self->folders, 0, sizeof *added);
    added->path = text_format("%s", path);
    return added;
}

bool key_watch_add(key_watch *self, const char *folder) {
    watched *added = watch(self, folder);
    added->seen = added->tried = look_at(folder);
    added->has_key = judge_add_keys(self->judge, folder, self->passphrase, added->digest);
    return added->has_key;
}

void key_watch_free(key_watch *self) {
    for (size_t i = 0; i < count_of(self); i++) {
        free(folder_at(self, i)->path);
    }
    buffer_free(&self->folders);
}

static void find_new_folders(key_watch *self) {
    struct dirent **entries = NULL;
    const int count = scandir(self->main_folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        AUTO_TEXT path = text_format("%s/%s", self->main_folder, entries[i]->d_name);
        const pair_state state = entries[i]->d_name[0] != '.' ? look_at(path) : absent;
        if (!same_state(&state, &absent)) {
            watch(self, path);
        }
        free(entries[i]);
    }
    free((void *)entries);
}

static bool any_folder_has(const key_watch *self, const uint8_t digest[DIGEST_SIZE]) {
    for (size_t i = 0; i < count_of(self); i++) {
        const watched *folder = folder_at(self, i);
        if (folder->has_key && memcmp(folder->digest, digest, DIGEST_SIZE) == 0) {
            return true;
        }
    }
    return false;
}

static void read_again(key_watch *self, watched *folder, bool quietly) {
    const watched former = *folder;
    const size_t known = self->judge->key_count;
    folder->tried = folder->seen;
    folder->has_key = !same_state(&folder->seen, &absent) &&
                      judge_add_keys(self->judge, folder->path, self->passphrase, folder->digest);
    if (error_recorded() != ERROR_NONE) {
        server_say(&self->log, SERVER_WARNING, "keys: %s", error_message());
        error_clear();
    }
    if (self->judge->key_count != known && !quietly) {
        server_say(&self->log, SERVER_NEWS, "Loaded the server key in %s", folder->path);
    }
    if (former.has_key && !any_folder_has(self, former.digest)) {
        server_say(&self->log, SERVER_WARNING,
                   "keys: the key that was in %s is gone; devices that need it are served only "
                   "until this server stops",
                   folder->path);
    }
}

void key_watch_scan(key_watch *self, bool at_once) {
    find_new_folders(self);
    for (size_t i = 0; i < count_of(self); i++) {
        watched *folder = folder_at(self, i);
        const pair_state state = look_at(folder->path);
        const bool is_steady = at_once || same_state(&state, &folder->seen);
        folder->seen = state;
        if (is_steady && !same_state(&state, &folder->tried)) {
            read_again(self, folder, at_once);
        }
    }
}

bool key_watch_list(const key_watch *self, held_keys *held) {
    held_keys now = {0};
    for (size_t i = 0; i < count_of(self); i++) {
        const watched *folder = folder_at(self, i);
        if (folder->has_key &&
            memmem(now.digests, sizeof now.digests, folder->digest, DIGEST_SIZE) == NULL) {
            memcpy(now.digests[now.count++], folder->digest, DIGEST_SIZE);
        }
    }
    const bool changed = memcmp(now.digests, held->digests, sizeof now.digests) != 0;
    memcpy(held->digests, now.digests, sizeof now.digests);
    held->count = now.count;
    return changed;
}
