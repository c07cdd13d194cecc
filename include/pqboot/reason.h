/* Why the bootloader refused, dropped or reverted something. The numbers and names are stable:
 * they are stored in journals, shown to applications and printed by the pqboot command. */
#ifndef PQBOOT_REASON_H
#define PQBOOT_REASON_H

/* X(symbol, number, name, explanation). The number's high byte is the module. */
#define PQB_REASONS(X) PQB_ADMISSION_REASONS(X) PQB_OTHER_REASONS(X)

/* Those for which a file can be refused. Serial recovery holds the names of these alone. */
#define PQB_ADMISSION_REASONS(X)                                                                   \
    X(FLASH_READ, 0x0101, "flash-read", "the flash could not be read")                             \
    X(FLASH_WRITE, 0x0102, "flash-write", "the flash could not be programmed or erased")           \
    X(BOARD_GLITCH, 0x0106, "board-glitch", "a step that was done twice had two results")          \
    X(IMAGE_ABSENT, 0x0201, "image-absent", "there is no image header")                            \
    X(IMAGE_HEADER, 0x0202, "image-header", "the image's header size is not valid")                \
    X(IMAGE_FLAGS, 0x0203, "image-flags", "the image has a flag that is not supported")            \
    X(IMAGE_SIZE, 0x0204, "image-size", "the image is truncated, or larger than its slot")         \
    X(IMAGE_TLV, 0x0205, "image-tlv", "the image's TLVs are malformed, repeated or out of order")  \
    X(IMAGE_NOT_PQ, 0x0206, "image-not-pq", "the image lacks the post-quantum signatures")         \
    X(IMAGE_DIGEST, 0x0207, "image-digest", "the image does not match its SHA-256")                \
    X(IMAGE_KEY, 0x0208, "image-key", "the image is signed with another key")                      \
    X(IMAGE_ED25519, 0x0209, "image-ed25519", "the Ed25519 signature is not valid")                \
    X(IMAGE_HYBRID, 0x020A, "image-mldsa-hybrid", "the ML-DSA-44 or -65 signature is not valid")   \
    X(IMAGE_PQC, 0x020B, "image-mldsa-pqc", "the ML-DSA-87 signature is not valid")                \
    X(IMAGE_CLASS, 0x020C, "image-class", "the image is for another product class")                \
    X(IMAGE_COUNTER, 0x020D, "image-counter", "the image's security counter is too low")           \
    X(IMAGE_EMPTY, 0x020F, "image-empty", "the image has no payload")                              \
    X(BUNDLE_FORMAT, 0x0301, "bundle-format", "the bundle is malformed")                           \
    X(BUNDLE_VERSION, 0x0302, "bundle-version", "the bundle has an unknown format version")        \
    X(BUNDLE_ROOT, 0x0303, "bundle-root", "the bundle is signed by an unknown root key")           \
    X(BUNDLE_SIGNATURE, 0x0304, "bundle-signature", "the bundle's signature is not valid")         \
    X(BUNDLE_RETIRED, 0x0305, "bundle-retired", "the bundle's epoch or root key is retired")       \
    X(BUNDLE_POLICY, 0x0306, "bundle-policy", "the bundle's policy is inconsistent")               \
    X(BUNDLE_CHANGED, 0x0307, "bundle-changed",                                                    \
      "the bundle is not the one that the journal names")                                          \
    X(BUNDLE_CLASS, 0x0308, "bundle-class", "the bundle is for another product class")             \
    X(BUNDLE_NEEDED, 0x0309, "bundle-needed",                                                      \
      "the device has no bundle, and the image brings none")                                       \
    X(BUNDLE_NO_ROOM, 0x030A, "bundle-no-room", "the monotonic counter cannot hold the epoch")     \
    X(JOURNAL_VERSION, 0x0403, "journal-version", "the journal has an unknown format version")     \
    X(JOURNAL_FULL, 0x0404, "journal-full", "the journal's record numbers are used up")

#define PQB_OTHER_REASONS(X)                                                                       \
    X(BOARD_LAYOUT, 0x0103, "board-layout", "the board's flash layout is not usable")              \
    X(BOARD_SECRET, 0x0104, "board-secret", "the device has no secret or no root key")             \
    X(BOARD_PMP, 0x0105, "board-pmp", "the PMP could not be set as intended")                      \
    X(IMAGE_CHANGED, 0x020E, "image-changed", "the image is not the one that was admitted")        \
    X(BUNDLE_TABLES, 0x030B, "bundle-tables", "the prepared keys do not match their seal")         \
    X(JOURNAL_EMPTY, 0x0401, "journal-empty", "the journal holds no valid record")                 \
    X(JOURNAL_REPLAYED, 0x0402, "journal-replayed", "an old journal record was put back")          \
    X(TRIAL_UNCONFIRMED, 0x0501, "trial-unconfirmed", "the update restarted without confirming")   \
    X(TRIAL_WATCHDOG, 0x0502, "trial-watchdog", "the watchdog stopped the update's trial")         \
    X(TRIAL_FAULT, 0x0503, "trial-fault", "the update faulted during its trial")                   \
    X(TRIAL_EXPIRED, 0x0504, "trial-expired", "the update woke too often without confirming")      \
    X(TRIAL_NO_BACKUP, 0x0505, "trial-no-backup", "the image to revert to is damaged")             \
    X(TRIAL_INTERRUPTED, 0x0506, "trial-interrupted", "a power cut or recovery ended the trial")   \
    X(THREAT_TAMPER, 0x0601, "tamper", "the board's tamper input was active")                      \
    X(APP_ON_TRIAL, 0x0701, "app-on-trial", "the secondary slot is locked until a trial ends")     \
    X(APP_USAGE, 0x0702, "app-usage", "a call had a bad argument or came out of order")            \
    X(NO_COMPONENT, 0x0703, "no-component", "the image has no component of that name")             \
    X(SERVICE_REQUEST, 0x0801, "service-request", "the request is unknown or has a wrong size")    \
    X(SERVICE_NO_ROOM, 0x0802, "service-no-room", "the flash has no room for the signing cache")   \
    X(SERVICE_CACHE, 0x0803, "service-cache", "the signing cache was changed or damaged")          \
    X(CHECKIN_POSTPONED, 0x0901, "checkin-postponed", "the battery is too low for a check-in")     \
    X(CHECKIN_KEY, 0x0902, "checkin-key", "the server's key in the bundle is not usable")          \
    X(CHECKIN_NONE, 0x0903, "checkin-none", "no check-in awaits a response")                       \
    X(CHECKIN_RESPONSE, 0x0904, "checkin-response", "the response is not the true one")            \
    X(CHECKIN_REFUSED, 0x0905, "checkin-refused", "the server did not accept the check-in")        \
    X(CHECKIN_RETENTION, 0x0906, "checkin-retention", "a check-in needs retention RAM")            \
    X(LINK_DOWN, 0x0A01, "link-down", "the server cannot be reached")                              \
    X(COAP_TIMEOUT, 0x0A02, "coap-timeout", "the server did not answer")                           \
    X(COAP_REFUSED, 0x0A03, "coap-refused", "the server answered with an error")                   \
    X(COAP_REPLY, 0x0A04, "coap-reply", "the reply has a wrong size or option")                    \
    X(COAP_BLOCK, 0x0A05, "coap-block", "the server sent another block than was asked for")        \
    X(DOWNLOAD_CHUNK, 0x0B01, "download-chunk", "a chunk of the release is not genuine")           \
    X(DOWNLOAD_PAUSED, 0x0B02, "download-paused", "the download's time is up for now")             \
    X(DOWNLOAD_STAGED, 0x0B03, "download-staged", "the release was staged, and not installed")     \
    X(PATCH_BASE, 0x0C01, "patch-base", "the patch is not for the image that is running")          \
    X(PATCH_DAMAGED, 0x0C02, "patch-damaged", "the patch is damaged, cut short or not a patch")

typedef enum {
    /* Only in a stored or reported "last failure": nothing has failed. */
    PQB_NO_FAILURE = 0,
#define PQB_REASON_ENUM(symbol, number, name, explanation) PQB_ERR_##symbol = (number),
    PQB_REASONS(PQB_REASON_ENUM)
#undef PQB_REASON_ENUM
    /* Success has many bits set and clear, so that no cleared register passes for it. */
    PQB_OK = 0x3C5AA596,
} pqb_err;

#endif
