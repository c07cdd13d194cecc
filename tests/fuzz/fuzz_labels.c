/* Tables of names and tags, and the text in their cells. */
#include "host/base/decode.h"
#include "host/fleet/label_file.h"
#include "host/fleet/schema.h"
#include "host/fleet/tags.h"
#include "tests/fuzz/support/fuzz.h"

static fleet empty;

void fuzz_start(void) {
    empty.db = db_open_scratch("fleet");
    assert_true(empty.db != NULL && schema_upgrade(empty.db));
}

static void check_tags(const char *typed) {
    char tags[TAGS_SIZE] = "";
    if (!tags_add(tags, typed)) {
        error_clear();
        return;
    }
    assert_true(*tags == '\0' || tags_meet(tags, tags));
    assert_true(tags_remove(tags, typed));
    assert_string_equal(tags, "");
}

void fuzz_one(span *input) {
    AUTO_BUFFER text = {0};
    AUTO_LABEL_FILE file = {0};
    if (!text_decode(input->data, input->size, &text)) {
        return;
    }
    check_tags((const char *)text.data);
    if (!label_file_parse(&file, &empty, "table", (const char *)text.data)) {
        assert_int_equal(error_recorded(), ERROR_INPUT);
        assert_non_null(strstr(error_message(), "table"));
        error_clear();
        return;
    }
    assert_true(file.count != 0);
    for (size_t i = 0; i < file.count; i++) {
        assert_true(file.changes[i].name == NULL || *file.changes[i].name != '\0');
        check_tags(file.changes[i].add);
    }
}
