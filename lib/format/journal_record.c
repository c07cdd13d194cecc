#include "lib/format/journal_record.h"

#include "lib/crypto/bytes.h"

enum {
    AT_MAJOR = 4,
    AT_MINOR = 5,
    AT_LENGTH = 6,
    AT_NUMBER = 8,
};

/* A section is a tag, a size and that many bytes. A tag keeps its size and meaning for ever, so a
 * new field goes in a new section, and raises the minor version. */
enum {
    AT_SIZE = 1,
    SECTION_HEAD_SIZE = 2,

    SOFTWARE = 1, /* what may run */
    SOFTWARE_SIZE = 252,
    HISTORY = 2, /* what is under way, and what has happened */
    HISTORY_SIZE = 140,
};
_Static_assert(PQB_RECORD_HEAD_SIZE + 2 * SECTION_HEAD_SIZE + SOFTWARE_SIZE + HISTORY_SIZE +
                       PQB_RECORD_MAC_SIZE ==
                   PQB_RECORD_BASE_LENGTH,
               "these two sections make a record of the base length");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");

typedef struct {
    uint16_t in_state;
    unsigned untagged_at : 9; /* in a record of major version 1 */
    unsigned section : 7;
    uint8_t at;
    uint8_t size;
} __attribute__((packed, aligned(2))) field;

#define FIELD(member, section, at, untagged_at)                                                    \
    { offsetof(pqb_state, member), untagged_at, section, at, sizeof((pqb_state *)0)->member }

static const field fields[] = {
    FIELD(counter, SOFTWARE, 0, 20),
    FIELD(bundle.digest, SOFTWARE, 4, 24),
    FIELD(bundle.head_digest, SOFTWARE, 36, 56),
    FIELD(bundle.rank, SOFTWARE, 52, 72),
    FIELD(bundle.present, SOFTWARE, 56, 76),
    FIELD(bundle.slot, SOFTWARE, 57, 77),
    FIELD(previous_bundle.digest, SOFTWARE, 58, 80),
    FIELD(previous_bundle.head_digest, SOFTWARE, 90, 112),
    FIELD(previous_bundle.rank, SOFTWARE, 106, 128),
    FIELD(previous_bundle.present, SOFTWARE, 110, 132),
    FIELD(previous_bundle.slot, SOFTWARE, 111, 133),
    FIELD(image.sha256, SOFTWARE, 112, 136),
    FIELD(image.prefix_sha512, SOFTWARE, 144, 168),
    FIELD(image.seal, SOFTWARE, 208, 232),
    FIELD(image.prefix_size, SOFTWARE, 240, 264),
    FIELD(image.size, SOFTWARE, 244, 268),
    FIELD(image.counter, SOFTWARE, 248, 272),

    FIELD(phase, HISTORY, 0, 12),
    FIELD(backup, HISTORY, 1, 13),
    FIELD(threat, HISTORY, 2, 14),
    FIELD(tables, HISTORY, 3, 15),
    FIELD(last_failure, HISTORY, 4, 16),
    FIELD(trial_threat, HISTORY, 6, 18),
    FIELD(raised, HISTORY, 7, 19),
    FIELD(move.from, HISTORY, 8, 276),
    FIELD(move.take, HISTORY, 12, 280),
    FIELD(move.keep, HISTORY, 16, 284),
    FIELD(move.step, HISTORY, 20, 288),
    FIELD(reverted, HISTORY, 24, 292),
    FIELD(services.cache_seal, HISTORY, 56, 324),
    FIELD(services.id, HISTORY, 88, 356),
    FIELD(services.era, HISTORY, 104, 372),
    FIELD(services.batch, HISTORY, 108, 376),
    FIELD(rejection.label, HISTORY, 112, 380),
    FIELD(rejection.reason, HISTORY, 120, 388),
    FIELD(rejection.reverted, HISTORY, 122, 390),
    FIELD(rejection.count, HISTORY, 123, 391),
    FIELD(product_class, HISTORY, 124, 392),
};
static const field *const fields_end = fields + sizeof fields / sizeof fields[0];

/* A number of the head, each of which ends a word. One aligned load is far less code than bytes. */
static uint32_t number_at(const void *head, uint32_t at) {
    return ((const pqb_word *)head)[at / 4] >> at % 4 * 8;
}

static uint32_t length_of(const pqb_record *record) {
    return number_at(record->bytes, AT_LENGTH);
}

/* Where the first section with this tag starts. Without one, where the last section ends. */
static uint32_t find_section(const pqb_record *record, uint32_t tag) {
    const uint32_t end = length_of(record) - PQB_RECORD_MAC_SIZE;
    uint32_t at = PQB_RECORD_HEAD_SIZE;
    while (at < end && record->bytes[at] != tag) {
        at += SECTION_HEAD_SIZE + record->bytes[at + AT_SIZE];
    }
    return at;
}

static uint32_t find_field(const pqb_record *record, const field *wanted) {
    return record->bytes[AT_MAJOR] == PQB_RECORD_UNTAGGED
               ? wanted->untagged_at
               : find_section(record, wanted->section) + SECTION_HEAD_SIZE + wanted->at;
}

static bool has_section(const pqb_record *record, uint32_t tag, uint32_t size) {
    const uint32_t at = find_section(record, tag);
    return at < length_of(record) - PQB_RECORD_MAC_SIZE && record->bytes[at + AT_SIZE] == size;
}

bool pqb_record_read_head(const uint8_t bytes[PQB_RECORD_HEAD_SIZE], pqb_record_head *head) {
    if (number_at(bytes, 0) != PQB_RECORD_MAGIC) {
        return false;
    }
    head->length = number_at(bytes, AT_LENGTH);
    head->number = number_at(bytes, AT_NUMBER);
    return head->length >= PQB_RECORD_HEAD_SIZE + PQB_RECORD_MAC_SIZE;
}

pqb_err pqb_record_check(const pqb_record *record) {
    const uint32_t no_tag = UINT8_MAX + 1;
    const uint32_t length = length_of(record);
    const uint8_t major = record->bytes[AT_MAJOR];
    const bool readable = major == PQB_RECORD_UNTAGGED
                              ? length == PQB_RECORD_BASE_LENGTH
                              : major == PQB_RECORD_MAJOR && length <= PQB_RECORD_MAX_LENGTH &&
                                    find_section(record, no_tag) == length - PQB_RECORD_MAC_SIZE &&
                                    has_section(record, SOFTWARE, SOFTWARE_SIZE) &&
                                    has_section(record, HISTORY, HISTORY_SIZE);
    return readable ? PQB_OK : PQB_ERR_JOURNAL_VERSION;
}

void pqb_record_decode(const pqb_record *record, pqb_state *state) {
    for (const field *each = fields; each < fields_end; each++) {
        pqb_copy((uint8_t *)state + each->in_state, record->bytes + find_field(record, each),
                 each->size);
    }
}

pqb_verdict pqb_record_holds(const pqb_record *record, const pqb_state *state) {
    uint32_t verdict = PQB_VALID;
    for (const field *each = fields; each < fields_end; each++) {
        verdict &= pqb_equal((const uint8_t *)state + each->in_state,
                             record->bytes + find_field(record, each), each->size);
    }
    return (pqb_verdict)verdict;
}

void pqb_record_blank(pqb_record *record, uint8_t major) {
    uint8_t *software = record->bytes + PQB_RECORD_HEAD_SIZE;
    uint8_t *history = software + SECTION_HEAD_SIZE + SOFTWARE_SIZE;
    pqb_fill(record->bytes, 0, PQB_RECORD_BASE_LENGTH);
    pqb_store_le32(record->bytes, PQB_RECORD_MAGIC);
    record->bytes[AT_MAJOR] = major;
    pqb_store_le16(record->bytes + AT_LENGTH, PQB_RECORD_BASE_LENGTH);
    if (major != PQB_RECORD_UNTAGGED) {
        software[0] = SOFTWARE;
        software[AT_SIZE] = SOFTWARE_SIZE;
        history[0] = HISTORY;
        history[AT_SIZE] = HISTORY_SIZE;
    }
}

void pqb_record_encode(pqb_record *record, const pqb_state *state, uint32_t number) {
    /* The writer's own, which tells a newer reader that its sections were only passed on. */
    record->bytes[AT_MINOR] = record->bytes[AT_MAJOR] == PQB_RECORD_MAJOR ? PQB_RECORD_MINOR : 0;
    pqb_store_le32(record->bytes + AT_NUMBER, number);
    for (const field *each = fields; each < fields_end; each++) {
        pqb_copy(record->bytes + find_field(record, each), (const uint8_t *)state + each->in_state,
                 each->size);
    }
}
