/* Reading and appraising evidence. Nothing here records a failure, keeps state or touches a file,
 * so any thread may call it. A verifier parses, looks up what the claims name, and appraises:
 *
 *     evidence token;
 *     if (!evidence_parse(bytes, &token)) ...            that is CHECK_FORMAT
 *     look up token.claims.id, token.claims.image and token.claims.bundle
 *     const unsigned failed = evidence_appraise(&token, &(expectation){...});
 */
#ifndef PQB_HOST_FLEET_ATTEST_EVIDENCE_H
#define PQB_HOST_FLEET_ATTEST_EVIDENCE_H

#include "host/provision/identity.h"
#include "host/provision/known.h"
#include "lib/format/claims.h"
#include "lib/format/cose.h"

typedef struct {
    pqb_claims claims;      /* not to be believed before the appraisal */
    pqb_cose_sign1 message; /* points into the token's bytes */
} evidence;

/* False unless the bytes are exactly one token. It allocates nothing. */
bool evidence_parse(span bytes, evidence *token);

/* The two halves of a COSE_Sign1, whatever its payload. The key is ML-DSA-44's, raw. */
bool cose_parse(span bytes, pqb_cose_sign1 *message);
bool cose_verifies(const pqb_cose_sign1 *message, const uint8_t key[IDENTITY_KEY_SIZE]);

typedef struct {
    const device_identity *identity;
    span nonce;
    bool fresh;               /* whether the challenge asked for the image to be hashed afresh */
    const known_image *image; /* the one with the claimed digest; NULL if there is none */
    bool bundle_known;        /* whether the verifier accepts the claimed bundle */
    uint32_t least_epoch;     /* a bundle signed by the spare root key is above any */
    uint32_t least_counter;
    bool distrust_development; /* even one whose identity says that it is */
} expectation;

/* X(symbol, name, explanation), gravest first. The names are stable. */
#define CHECKS(X)                                                                                  \
    X(FORMAT, "format", "it is not an evidence token")                                             \
    X(SIGNATURE, "signature", "the token is not signed by this device")                            \
    X(NONCE, "nonce", "the token answers another challenge")                                       \
    X(FRESH, "fresh", "the image was not hashed afresh")                                           \
    X(MEASUREMENT, "measurement", "the device runs an unknown image")                              \
    X(HANDOFF, "handoff", "the hand-off is not the one that was provisioned")                      \
    X(PMP, "pmp", "the PMP registers are not the board's layout")                                  \
    X(BUNDLE, "bundle", "the device uses an unknown bundle")                                       \
    X(EPOCH, "epoch", "the bundle's epoch is too low")                                             \
    X(COUNTER, "counter", "the image's security counter is too low")                               \
    X(ENROLMENT, "enrolment", "the device is not enrolled in the fleet, or is revoked")            \
    X(DEVELOPMENT, "development", "it is a development device, whose secret is not protected")     \
    X(CLONE, "clone", "two devices check in with this identity")                                   \
    X(VULNERABLE, "vulnerable", "the device runs a release that is marked as vulnerable")

typedef enum {
#define CHECK_ENUM(symbol, name, explanation) CHECK_##symbol,
    CHECKS(CHECK_ENUM)
#undef CHECK_ENUM
    CHECK_COUNT,
} evidence_check;

/* The mask of 1 << evidence_check for the checks that failed, so 0 means trusted. If the signature
 * fails, nothing else is looked at. */
unsigned evidence_appraise(const evidence *token, const expectation *expected);

/* Its two halves. The second is for claims that have passed the first. */
bool evidence_is_signed(const evidence *token, const uint8_t id[PQB_DEVICE_ID_SIZE],
                        const uint8_t key[IDENTITY_KEY_SIZE]);
unsigned claims_appraise(const pqb_claims *claims, const expectation *expected);

/* Whether the claims are this device's and current, be they good or bad. */
static inline bool appraisal_is_authentic(unsigned failed) {
    return (failed & (1U << CHECK_FORMAT | 1U << CHECK_SIGNATURE | 1U << CHECK_NONCE)) == 0;
}

/* Of the gravest check in the mask; NULL for 0. */
const char *appraisal_reason(unsigned failed);
const char *appraisal_explanation(unsigned failed);

#endif
