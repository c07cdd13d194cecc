/* A fleet's database, and the records in it. Numbers are int64_t, as the database holds them. */
#ifndef PQB_HOST_FLEET_FLEET_H
#define PQB_HOST_FLEET_FLEET_H

#include <pthread.h>
#include <string.h>

#include "host/fleet/attest/evidence.h"
#include "host/fleet/db.h"
#include "host/fleet/key_names.h"
#include "host/fleet/pseudonym_index.h"
#include "lib/format/layout_record.h"
#include "lib/format/protocol.h"
#include "lib/format/state.h"

enum {
    DIGEST_SIZE = 32,
    SEQUENCE_SIZE = 12,
    FLEET_SECRET_SIZE = 32,
    STORED_CHAIN_SIZE = 255,
    CLOCK_TOLERANCE = 60,  /* seconds by which another server's clock may be ahead */
    WHOLE_SHARE = 1000000, /* shares of a fleet are in millionths */
    ONE_PERCENT = WHOLE_SHARE / 100,
    MAX_STAGES = 8,
    CRASH_LOOP = 2, /* so many faults in a row */
    DAY = 24 * 60 * 60,

    /* Each counts the zero byte at the end. */
    NAME_SIZE = 129,
    TAG_SIZE = 65,
    TAGS_SIZE = 256, /* all of a device's or a release's, with commas between them */
    NOTES_SIZE = 4097,
};

typedef struct {
    uint8_t bytes[PQB_DEVICE_ID_SIZE];
} device_id;

/* What runs on a device, or is in a release. A digest is zeros if that part is absent. */
typedef struct {
    uint8_t image[DIGEST_SIZE];
    uint8_t bundle[DIGEST_SIZE];
    int64_t version; /* see version_pack */
    int64_t counter; /* the image's */
    int64_t rank;    /* the bundle's: see bundle_rank */
} software;

/* The furthest that a device has come. Nothing but a rollback takes it under this. */
typedef struct {
    int64_t rank;
    int64_t counter; /* the device's highest under these keys */
    image_keys keys;
} high_mark;

/* How a device's sequence has moved, in stale check-ins too. Tokens are as in a report. */
typedef struct {
    uint8_t latest[SEQUENCE_SIZE];
    int64_t arrived;                /* when the latest did */
    uint8_t fell_to[SEQUENCE_SIZE]; /* where it last went back to; or zeros */
} sequence_trail;

/* What a device last said, and what the server made of it. Until then, its state at the factory. */
typedef struct {
    int64_t seen;   /* seconds since 1970; 0 for never */
    int64_t failed; /* from evidence_appraise */
    software runs;
    int64_t floor; /* the device's security counter */
    int64_t trial;
    int64_t last_failure;
    int64_t mode;
    int64_t battery;
    int64_t threat;
    int64_t stored_threat; /* once the device has opened the response */
    int64_t alarm;         /* the fleet's revision when the device raised its own level; or 0 */
    int64_t offered;       /* the release in the last response; or 0 */
    int64_t rejected;      /* its count of dropped and reverted updates */
    uint8_t token[SEQUENCE_SIZE]; /* the report's pqb_sequence, big-endian */
    int64_t barrier; /* no nonce made by this time counts, since the sequence began again; or 0 */
    high_mark peak;
    sequence_trail trail;
    int64_t ratchet; /* from pqb_claims_ratchet */
    int64_t faults;  /* in a row */
    int64_t fault_cause;
    int64_t fault_address;
    int64_t interval;      /* its usual seconds between check-ins: see silence.h */
    int64_t observed;      /* the seconds that this rests on */
    int64_t silent;        /* when it was found to be; or 0 */
    int64_t noted_battery; /* the last in its history */
    /* Its names and its wrapped secret, as in chain.h; or zeros. */
    uint8_t chain[STORED_CHAIN_SIZE];
} device_report;

/* More of what a device was provisioned with. Each part is zeros if its record did not say. */
typedef struct {
    uint8_t image[DIGEST_SIZE]; /* whether or not it is trusted */
    uint8_t content[DIGEST_SIZE];
    key_names keys;
} factory_details;

/* The numbers are stored, and enrolling again only ever raises one. */
typedef enum {
    DEVELOPMENT_NO,
    DEVELOPMENT_DISTRUSTED,
    DEVELOPMENT_TRUSTED,
} development_standing;

typedef struct {
    uint8_t id[PQB_DEVICE_ID_SIZE];
    uint8_t product_class[PQB_CLASS_SIZE];  /* by which releases and threat levels choose it */
    uint8_t factory_class[PQB_CLASS_SIZE];  /* the one that its first bundle names */
    char board[32];                         /* a name or a digest: see boards.h */
    uint8_t layout[PQB_STORED_LAYOUT_SIZE]; /* all zeros for the board's own */
    int64_t handoff;
    software factory; /* its image only if that is trusted */
    factory_details first;
    int64_t revoked;
    int64_t development; /* development_standing */
    char name[NAME_SIZE];
    char tags[TAGS_SIZE];
    device_report report;
    device_report stored; /* as report_lock found it */
    bool has_rejected;    /* since then */
} fleet_device;

/* By its identity, or else by its last evidence. */
static inline bool device_is_for_development(const fleet_device *device) {
    return device->development != DEVELOPMENT_NO ||
           (device->report.failed & 1 << CHECK_DEVELOPMENT) != 0;
}

static inline bool report_is_crashing(const device_report *report) {
    return report->faults >= CRASH_LOOP && !report->trial;
}

/* The numbers are stored. */
typedef enum {
    RELEASE_OFFERED,
    RELEASE_KNOWN, /* trusted, but never offered */
    RELEASE_WITHDRAWN,
} release_state;

/* How a release goes out. Times are in seconds, since 1970 or between two moments. */
typedef struct {
    int64_t created; /* 0 if that is not known */
    int64_t vulnerable;
    char tags[TAGS_SIZE];  /* of the devices that it is for */
    int64_t names_devices; /* whether it has any release_target */

    int64_t halted;     /* since when; or 0 */
    int64_t resumes;    /* how often it was resumed */
    int64_t halt_after; /* so many failed devices; 0 for never */
    int64_t halt_share; /* if they are over this share of those that finished */

    int64_t stages[MAX_STAGES]; /* rising shares, and then zeros */
    int64_t stage_wait;
    int64_t stage_success; /* a share of the stage's devices */
    int64_t stage_began;
} rollout_rules;

/* An image with a bundle inside has a second record, its extract: that bundle as a file of its own,
 * for devices that are past the image. An extract has the state, class, share and rules of its
 * image. */
typedef struct {
    int64_t id; /* from 1, in the order of publication; an extract's is minus its image's */
    software holds;
    int64_t bundle_counter;
    uint8_t signed_class[PQB_CLASS_SIZE]; /* the image's */
    uint8_t bundle_class[PQB_CLASS_SIZE];
    uint8_t product_class[PQB_CLASS_SIZE]; /* of the devices that it is for; zeros for all */
    int64_t share;
    int64_t state; /* release_state */
    int64_t size;
    uint8_t blob[DIGEST_SIZE];
    uint8_t key[32];
    uint8_t label[PQB_LABEL_SIZE]; /* what a device names when it drops the file */
    int64_t damaged; /* its stored bytes failed their check, so it must not be offered */
    key_names keys;  /* those of its bundle, or else those that signed its image */
    uint8_t content[DIGEST_SIZE]; /* the image's: see image_content_digest */
    rollout_rules rules;
} fleet_release;

static inline bool release_is_extract(const fleet_release *release) {
    return release->id < 0;
}

/* The digest of another signing of a release's image. */
typedef struct {
    uint8_t digest[DIGEST_SIZE];
    int64_t release;
} release_alias;

/* A device that a release names. */
typedef struct {
    uint8_t device[PQB_DEVICE_ID_SIZE];
    int64_t release;
} release_target;

/* Whether servers give out its blob. */
static inline bool release_is_served(const fleet_release *release) {
    return release->state == RELEASE_OFFERED && !release->damaged;
}

/* A release that a device reverted or dropped, and how that last went. */
typedef struct {
    uint8_t device[PQB_DEVICE_ID_SIZE];
    int64_t release;
    int64_t reverted; /* 0 if it was dropped */
    int64_t reason;   /* pqb_err */
    int64_t failures; /* how often */
    int64_t strikes;  /* since the last retry: see rejections.h */
    int64_t rank;     /* of the device's bundle at the time */
    int64_t version;  /* of its image */
} rejection;

typedef struct {
    const rejection *items;
    size_t count;
} rejections;

typedef struct {
    int64_t history_days;
    int64_t silence_factor; /* a device is silent after so many of its usual intervals */
    int64_t silence_least;  /* and at least so many seconds */
} fleet_settings;

/* Start with {0}. */
typedef struct {
    db *db;
    const char *actor; /* the caller sets it: who makes the changes, for the audit log */
    int64_t clock;     /* the caller may set it: the time, in place of the system's */
    uint8_t secret[FLEET_SECRET_SIZE]; /* behind nonces and Echo values */
    int64_t revision;                  /* rises with each change, by a random step */
    fleet_release *releases;           /* at that revision, in the order of preference */
    size_t release_count;
    bool has_raised; /* the stored revision, and has not refreshed since */
    buffer memory;
    fleet_settings settings;
    buffer indexes;     /* of the releases: see catalogue.h */
    buffer targets;     /* each release_target, in the order of their devices */
    buffer aliases;     /* each release_alias, at that revision */
    buffer server_keys; /* at that revision: see server_keys.h */
    buffer threats;     /* each threat_order, at that revision */
    buffer *boards;     /* a cache, which lookups fill: see boards.h */
    db_life life;       /* these two as of pseudonyms_refresh */
    pseudonym_index pseudonyms;
    pthread_mutex_t *turn; /* if threads share all this, each holds it while it does; or NULL */
} fleet;

/* Upgrades an older schema or, for DB_READ, a private copy of it. DB_CREATE and DB_SERVE make the
 * tables if there are none. */
bool fleet_open(fleet *self, const char *location, db_use use);
/* Takes up an open database afresh, since a backup may have been restored into it. */
bool fleet_recover(fleet *self);
void fleet_close(fleet *self);
#define AUTO_FLEET __attribute__((cleanup(fleet_close))) fleet

/* Each does nothing unless the fleet has a `turn`. */
void fleet_take_turn(const fleet *self);
void fleet_end_turn(const fleet *self);

/* Brings all that `self` holds in memory up to date. */
bool fleet_refresh(fleet *self);

/* Its two halves, of which the first may be in a group of statements. */
typedef struct {
    int64_t schema_version;
    int64_t revision;
} fleet_edition;
bool fleet_read_edition(fleet *self, fleet_edition *edition);
bool fleet_load_edition(fleet *self, const fleet_edition *edition);

int64_t fleet_now(const fleet *self);

/* Begins a transaction that only reads, and refreshes. End it with db_end. */
bool fleet_begin_reading(fleet *self);

/* Begins an operator's transaction, under a new revision. */
bool fleet_begin_change(fleet *self);
/* Commits it if `keep`, and otherwise takes it back, in memory too. True only if it committed. */
bool fleet_end_change(fleet *self, bool keep);
/* Drops what a change that was not committed has left in memory. */
void fleet_reload(fleet *self);
/* In a transaction: makes every fleet_refresh load the fleet again, and keeps out every other
 * change until it ends. */
bool fleet_raise_revision(fleet *self);

/* Devices */

/* Which device is meant. */
typedef struct {
    const char *name; /* for messages */
    uint8_t id[PQB_DEVICE_ID_SIZE];
} device_ref;

bool device_insert(fleet *self, const fleet_device *device, const uint8_t key[IDENTITY_KEY_SIZE]);
/* Saves its class, its factory software and whether it is revoked. */
bool device_update(fleet *self, const fleet_device *device);
/* Reads its report again, and keeps other servers from it until the transaction ends. */
bool report_lock(fleet *self, fleet_device *device);
/* The same for all of the device with this id, in a group of statements. Once that has ended, call
 * report_open. `found` becomes 1 or 0. */
bool device_lock(fleet *self, fleet_device *device, int64_t *found);
void report_open(const fleet *self, fleet_device *device);
/* Also records what has changed since the lock: in the device's history, in the fleet's counts and
 * in how its releases fare, which may halt one. */
bool report_save(fleet *self, fleet_device *device);
/* Brings back every barrier that a clock which was ahead has left in the future. */
bool barriers_pull_back(fleet *self, int64_t now);
bool device_find(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE], fleet_device *device,
                 uint8_t key[IDENTITY_KEY_SIZE], bool *found);
/* What a signature is checked by. It may be read in a group of statements. */
typedef struct {
    int64_t found;
    int64_t revoked;
    uint8_t key[IDENTITY_KEY_SIZE];
} device_credential;
bool device_read_credential(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE],
                            device_credential *credential);
/* As device_find, and fails if the device is not enrolled. */
bool device_get(fleet *self, const device_ref *which, fleet_device *device);
/* Appends a fleet_device for each id, in the order of the ids' bytes. */
bool devices_load(fleet *self, const device_id *ids, size_t count, buffer *devices);

/* Releases */

/* For fleet_refresh. */
bool releases_load(fleet *self);
/* Writes its record, in place of any with that id. Its extract takes its class, share and state. */
bool release_save(fleet *self, const fleet_release *release);
/* The same, after encrypting `file` under a new key. It fills in the size, blob and key. */
bool release_insert(fleet *self, fleet_release *release, span file);
bool release_add_alias(fleet *self, const release_alias *alias);

/* Nonces */

/* Records a nonce as used, perhaps in a group of statements. `fresh` is 0 if it already was. */
bool nonce_spend(fleet *self, const uint8_t nonce[PQB_CHECKIN_NONCE_SIZE], int64_t made,
                 int64_t *fresh);
bool nonces_forget_before(fleet *self, int64_t made);

static inline bool same_digest(const uint8_t a[DIGEST_SIZE], const uint8_t b[DIGEST_SIZE]) {
    return memcmp(a, b, DIGEST_SIZE) == 0;
}

/* A version as one number. As uint64_t, a later version is a greater one. */
static inline int64_t version_pack(pqb_version version) {
    return (int64_t)((uint64_t)version.major << 56 | (uint64_t)version.minor << 48 |
                     (uint64_t)version.revision << 32 | version.build);
}

static inline pqb_version version_unpack(int64_t packed) {
    const uint64_t bits = (uint64_t)packed;
    return (pqb_version){(uint8_t)(bits >> 56), (uint8_t)(bits >> 48), (uint16_t)(bits >> 32),
                         (uint32_t)bits};
}

/* As on the device: a bundle is newer than another if its rank is higher. */
static inline int64_t bundle_rank(uint32_t epoch, bool by_spare_root) {
    return epoch | (int64_t)by_spare_root << 31;
}

#endif
