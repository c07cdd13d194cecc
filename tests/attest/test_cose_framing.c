/* The framing that the device writes and the host reads, against the COSE working group's files. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/file.h"
#include "host/fleet/attest/evidence.h"
#include "host/provision/json_file.h"
#include "tests/sim/expect.h"

enum {
    SKIPPED = 77,
    ROOM = 8192,
};

static buffer vectors;

static span field(const char *record, const char *name, uint8_t out[ROOM]) {
    AUTO_TEXT start = text_format("\n%s = ", name);
    const char *value = strstr(record, start);
    assert_non_null(value);
    value += strlen(start);
    AUTO_TEXT hex = text_format("%.*s", (int)strcspn(value, "\r\n"), value);
    const size_t size = strlen(hex) / 2;
    assert_true(size <= ROOM && hex_parse(hex, out, size));
    return (span){out, size};
}

static void expect_written(void (*write)(pqb_cbor_writer *, const pqb_cose_sign1 *),
                           const pqb_cose_sign1 *message, span expected) {
    uint8_t bytes[ROOM];
    pqb_cbor_writer writer = {.out = bytes, .capacity = sizeof bytes};
    write(&writer, message);
    assert_int_equal(writer.size, expected.size);
    assert_memory_equal(bytes, expected.data, expected.size);
}

TEST(the_published_messages_are_read_and_written_again) {
    unsigned records = 0;
    unsigned verified = 0;
    for (const char *record = (const char *)vectors.data;
         (record = strstr(record + 1, "\nseed = ")) != NULL; records++) {
        uint8_t bytes[3][ROOM];
        const span sign1 = field(record, "sign1", bytes[0]);
        const span key = field(record, "pk", bytes[1]);
        pqb_cose_sign1 message;
        assert_true(cose_parse(sign1, &message));
        expect_written(pqb_cose_write, &message, sign1);
        expect_written(pqb_cose_write_signed_part, &message, field(record, "tbs", bytes[2]));
        verified += key.size == IDENTITY_KEY_SIZE && cose_verifies(&message, key.data);
    }
    assert_true(records == 3 && verified == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_published_messages_are_read_and_written_again)};
    const char *folder = getenv("PQBOOT_VECTORS");
    AUTO_TEXT usual = text_format("%s/../shared/vectors", getenv("PQBOOT_SOURCE"));
    AUTO_TEXT path = text_format("%s/cose-sign1-ml-dsa.txt", folder != NULL ? folder : usual);
    if (!file_read(path, 1 << 20, &vectors)) {
        printf("skipped: %s\n", error_message());
        return SKIPPED;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
