/* The signed files that histories draw on, and the truth about each. A file is made once. */
#ifndef PQB_TESTS_HISTORIES_FILES_H
#define PQB_TESTS_HISTORIES_FILES_H

#include "host/fleet/publish.h"

enum {
    NO_BUNDLE = -1,
    BUNDLE_COUNT = 7,
    SERVER_KEY_COUNT = 2,
    MAX_FILES = 1024,
};

typedef struct {
    uint32_t epoch;
    uint32_t counter;
    int keys;   /* the generation of image keys */
    int server; /* and of the server's */
    bool spare;
} bundle_truth;

/* In the order of their ranks: first keys, changes of policy, rotations, and the spare root. */
extern const bundle_truth bundles[BUNDLE_COUNT];

typedef struct {
    uint32_t version; /* 0 for a bundle alone */
    uint32_t counter;
    int keys;
    int bundle; /* the one inside, or NO_BUNDLE */
} file_truth;

typedef struct {
    file_truth is;
    size_t index;
    buffer bytes;
    release_subject subject;
} signed_file;

/* Makes the keys, and keeps their public halves in the folder. */
void files_begin(const char *folder);

const signed_file *file_of(file_truth truth);
const signed_file *bundle_file(int bundle);

/* By the start of the digest that release_digest gives, or of the label. NULL if there is none. */
const signed_file *file_named(const uint8_t name[PQB_LABEL_SIZE]);

/* A bundle as a device stores it. */
span bundle_bytes(int bundle);

/* The SHA-256 of a server's public key. */
const uint8_t *server_key_digest(int server);

#endif
