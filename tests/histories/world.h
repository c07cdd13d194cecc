/* One random history of a fleet: the real server logic on a real SQLite file, and devices that run
 * the real bootloader, services and client over simulated flash. Beside them is the truth, kept
 * apart from anything that the server works out, by which promise P6 is judged.
 *
 * To add a feature: give the operator or a device an event in test_histories.c, note what it makes
 * true here, and have promises.c or ending.c check it. */
#ifndef PQB_TESTS_HISTORIES_WORLD_H
#define PQB_TESTS_HISTORIES_WORLD_H

#include "lib/crypto/bytes.h"
#include "tests/histories/files.h"
#include "tests/sim/sim.h"

enum {
    MAX_DEVICES = 5,
    MAX_RELEASES = 24,
    MAX_VERSION = 12,
    STOLEN_VERSION = 99, /* of what a thief signs, with the highest counter */
};

typedef struct {
    const signed_file *file;
    release_state state;
    int64_t share; /* in millionths */
    bool for_pilots;
    bool for_tagged;
    bool for_first; /* it names device 0 */
    bool is_staged;
    bool is_halted;
    int64_t halt_after;
} ledger_entry;

/* What the operator has told the fleet. It is part of a backup. */
typedef struct {
    ledger_entry releases[MAX_RELEASES]; /* by their numbers, less one */
    size_t count;
    bool is_tagged[MAX_DEVICES];
} ledger;

/* Where a device is, outside a trial. */
typedef struct {
    const signed_file *image;
    int bundle;
    uint32_t counter;
} position;

/* What has passed between a device and a file. */
typedef struct {
    bool was_offered;
    /* At the last offer: */
    bool from_unknown;   /* the fleet did not know the device's image */
    bool from_withdrawn; /* that was withdrawn */
    bool was_guess;      /* the fleet had no way to know the device's keys */

    bool crashed; /* and the fleet should remember it */
    uint8_t interruptions;
} dealings;

typedef struct {
    sim_device hardware;
    bool is_released;   /* it has the first bootloader */
    bool never_cancels; /* and the first client */
    bool is_pilot;
    bool hides_keys; /* it was enrolled with no copy of its bundle */
    bool has_power;
    uint32_t sleepiness; /* it misses all but one in so many of its wakes */
    device_identity identity;
    position factory;
    position now;

    const signed_file *answered; /* what the server's last response offered */
    const signed_file *offered;  /* and the last that the device opened */
    const signed_file *junk;     /* what its last rejection claimed to be, if that was junk */
    bool expects_junk;
    bool was_cut; /* since its last rejection, so that a download may have weak bits */
    uint8_t rejections;
    dealings with[MAX_FILES];
} member;

/* What a wake meets. Zeros are fair weather. */
typedef struct {
    uint32_t battery_used; /* percent */
    uint32_t loss;         /* the percentage of exchanges that fail */
    uint32_t cut_at;       /* the flash operation in which the power fails */
    bool cut_in_trial;
} weather;

/* X(symbol, words). What histories have covered, so that a run which covers nothing fails. */
#define SIGHTS(X)                                                                                  \
    X(CHECKIN, "check-ins")                                                                        \
    X(SHORT, "short check-ins")                                                                    \
    X(SHORT_UNKNOWN, "short check-ins that a restored fleet did not know")                         \
    X(INSTALL, "images confirmed")                                                                 \
    X(ROTATION, "of them with new keys")                                                           \
    X(BUNDLE, "bundles confirmed alone")                                                           \
    X(EXTRACT, "offers of a bundle out of an image")                                               \
    X(PATCH, "patches fetched")                                                                    \
    X(COMPRESSED, "compressed images fetched")                                                     \
    X(PATCH_REFUSED, "patches and indexes refused")                                                \
    X(POSTPONED, "boots that postponed an install")                                                \
    X(CUT, "power cuts")                                                                           \
    X(INTERRUPTED, "trials interrupted")                                                           \
    X(CRASH, "trials crashed")                                                                     \
    X(JUNK, "junk files dropped")                                                                  \
    X(LOST, "messages lost")                                                                       \
    X(HALT, "releases that halted themselves")                                                     \
    X(REFUSAL, "widenings refused")                                                                \
    X(STAGE, "stages that advanced")                                                               \
    X(RESTORE, "backups restored")                                                                 \
    X(GUESS, "drops where the fleet could not know the keys")                                      \
    X(REPAIR, "falls from an unknown or withdrawn image")                                          \
    X(ARRIVED, "devices that ended on all that was meant for them")                                \
    X(EXCUSED, "devices that ended with a true reason")

typedef enum {
#define SIGHT_ENUM(symbol, words) SAW_##symbol,
    SIGHTS(SIGHT_ENUM)
#undef SIGHT_ENUM
    SIGHT_COUNT,
} sight;

extern uint64_t sights[SIGHT_COUNT];

typedef struct {
    uint64_t random;
    int64_t clock;
    const char *folder;
    fleet operator;
    fleet server;
    bool server_has[SERVER_KEY_COUNT];

    ledger told;
    ledger backup;
    bool has_backup;
    int bundle;       /* the operator's newest */
    uint32_t version; /* and their highest */
    uint32_t series;  /* so many versions share a security counter */
    bool is_faulty[MAX_FILES];

    member devices[MAX_DEVICES];
    size_t device_count;
    member *awake; /* the one in `sim` */
    weather sky;

    buffer diary;
    const char *broken; /* the first promise that was */
} history;

extern history world;

/* world.c */

void world_begin(const char *folder, uint64_t seed);
void world_end(void);
uint32_t below(uint32_t limit);
bool chance(uint32_t percent);
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* "3.0 (counter 3, keys 1, bundle 2)", until the next call. */
const char *title(const signed_file *file);
/* Ends the history as a failure unless the promise holds. */
void promise(bool holds, const char *words);

/* operator.c: events, and what they need */

void tell_fleet(const signed_file *file, const release_terms *terms);
void change_a_release(release_terms terms);
void release_next_version(void);
void release_late_version(void);
void release_with_highest_counter(void);
void release_next_bundle(void);
void change_a_share(void);
void withdraw_a_release(void);
void retry_a_release(void);
void give_server_its_key(void);
void back_up(void);
void restore_backup(void);
void add_factory_device(void);

/* rollouts.c */

void tag_a_device(void);
void target_a_release(void);
void halt_or_resume_a_release(void);
void resume_all(void);
/* Takes the fleet's own halts and stages into the ledger, if they are right. */
void notice_changes(void);
/* What a running server does as time passes. */
void supervise(void);
/* The counts of each release, and the filters, must agree with its devices one by one. */
void check_counts(void);

/* link.c */

/* What a running server does every few seconds. */
void server_record_keys(void);
/* What a short check-in leaves standing must be what a full one could have offered. */
void check_standing_offer(const pqb_offer *offer);

/* member.c */

void member_provision(member *device);
/* The fleet may have lost, or been told to overlook, what crashed on the device. */
void member_forget_crashes(member *device);
/* Resets the device, and runs it until it sleeps or loses power. */
void member_wake(member *device, weather sky);
/* For these two it must have power. Its application stages a copy of this file with one byte
 * changed, and restarts. */
void member_stage_junk(member *device, const signed_file *file);
/* It is given an image that a thief has signed with its keys. */
void member_take_stolen_image(member *device);
/* What a current bootloader in its place would make of the file. The device is left as it was. */
pqb_err member_try(member *device, const signed_file *file);

/* ledger.c: what follows from what the fleet was told */

/* The release of this file, as an index of the ledger; or -1. */
int ledger_find(const signed_file *file);
bool is_in_state(const signed_file *file, release_state state);
/* Whether the file is a release that is on offer to the device. */
bool is_meant_as_such(const member *device, const signed_file *file);
/* A bundle is also meant for whoever an image that carries it is, unless it was withdrawn. */
bool is_meant(const member *device, const signed_file *file);
/* Whether it is meant for the device by some release that is not halted. */
bool may_be_offered(const member *device, const signed_file *file);
bool any_release_is_halted(void);
bool bundle_is_released(int bundle);
bool image_is_known(const member *device);
bool keys_are_known(const member *device);

/* promises.c and ending.c */

void check_offer(member *device, const fleet_release *release);
void check_boot(member *device);
/* Once the device has been offered all that it will be. */
void check_ending(member *device);

#endif
