/* Loads a server's keys from its folders, at the start and whenever their files change. A key that
 * was loaded keeps decrypting check-ins until the server stops. */
#ifndef PQB_HOST_SERVER_SERVICE_KEY_WATCH_H
#define PQB_HOST_SERVER_SERVICE_KEY_WATCH_H

#include "host/server/service/judge.h"
#include "host/server/service/log.h"

/* Start with the first four fields, and zeros. */
typedef struct {
    checkin_judge *judge;
    const char *main_folder; /* each folder in it is watched too */
    passphrase_source passphrase;
    server_log log;
    buffer folders;
} key_watch;

/* Watches a folder, whose keys must load now. */
bool key_watch_add(key_watch *self, const char *folder);
void key_watch_free(key_watch *self);
#define AUTO_KEY_WATCH __attribute__((cleanup(key_watch_free))) key_watch

/* Loads what has changed, and logs what it did. Files may be half copied, so unless `at_once`
 * they must stay the same from one call to the next. */
void key_watch_scan(key_watch *self, bool at_once);

/* Lists the keys that a restart would load again. True if that changes `held`. */
bool key_watch_list(const key_watch *self, held_keys *held);

#endif
