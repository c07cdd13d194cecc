#include "host/fleet/tags.h"

#include <stdio.h>
#include <stdlib.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include "host/base/decode.h"
#include "host/base/json.h"

bool text_check(const char *what, const char *text, size_t size, const char *allowed) {
    const uint8_t *at = (const uint8_t *)text;
    if (strlen(text) >= size) {
        return FAIL(ERROR_INPUT, "%s may have at most %zu bytes", what, size - 1);
    }
    if (u8_check(at, strlen(text)) != NULL) {
        return FAIL(ERROR_INPUT, "%s must be UTF-8", what);
    }
    for (ucs4_t each; (at = u8_next(&each, at)) != NULL;) {
        if (uc_is_cntrl(each) && (each > 0x7F || strchr(allowed, (int)each) == NULL)) {
            return FAIL(ERROR_INPUT,
                        "%s may have no control character, such as a tab or a new line", what);
        }
    }
    return true;
}

char *text_fold(const char *text) {
    size_t size = 0;
    uint8_t *folded =
        u8_casefold((const uint8_t *)text, strlen(text) + 1, NULL, UNINORM_NFC, NULL, &size);
    if (folded == NULL) {
        out_of_memory();
    }
    return (char *)folded;
}

static const char *tag_after(const char *tag) {
    tag += strcspn(tag, ",");
    return tag + (*tag == ',');
}

/* Where the list has the first tag of `wanted`, or NULL. */
static const char *find(const char *tags, const char *wanted) {
    const size_t length = strcspn(wanted, ",");
    for (; *tags != '\0'; tags = tag_after(tags)) {
        if (strcspn(tags, ",") == length && strncasecmp(tags, wanted, length) == 0) {
            return tags;
        }
    }
    return NULL;
}

bool tags_meet(const char *a, const char *b) {
    while (*a != '\0' && find(b, a) == NULL) {
        a = tag_after(a);
    }
    return *a != '\0';
}

static bool add(char tags[TAGS_SIZE], const char *tag) {
    const size_t used = strlen(tags);
    if (find(tags, tag) != NULL) {
        return true;
    }
    if (used + (used != 0) + strlen(tag) >= TAGS_SIZE) {
        return FAIL(ERROR_INPUT, "tags may have at most %d bytes in all", TAGS_SIZE - 1);
    }
    stpcpy(stpcpy(tags + used, used != 0 ? "," : ""), tag);
    return true;
}

static bool take_out(char tags[TAGS_SIZE], const char *tag) {
    char kept[TAGS_SIZE] = "";
    const char *found = find(tags, tag);
    if (found != NULL) {
        const char *rest = tag_after(found);
        const int before = (int)(found - tags) - (*rest == '\0' && found != tags);
        snprintf(kept, sizeof kept, "%.*s%s", before, tags, rest);
        memcpy(tags, kept, sizeof kept);
    }
    return true;
}

static bool for_each_typed(char tags[TAGS_SIZE], const char *typed,
                           bool (*apply)(char[TAGS_SIZE], const char *)) {
    AUTO_TEXT copy = text_format("%s", typed != NULL ? typed : "");
    for (char *rest = copy; rest != NULL;) {
        const char *tag = text_trim(strsep(&rest, ",;"));
        if (*tag != '\0' && !(text_check("a tag", tag, TAG_SIZE, "") && apply(tags, tag))) {
            return false;
        }
    }
    return true;
}

bool tags_add(char tags[TAGS_SIZE], const char *typed) {
    return for_each_typed(tags, typed, add);
}

bool tags_remove(char tags[TAGS_SIZE], const char *typed) {
    return for_each_typed(tags, typed, take_out);
}

json_t *tags_json(const char *tags) {
    json_t *array = json_array();
    for (; *tags != '\0'; tags = tag_after(tags)) {
        AUTO_TEXT tag = text_format("%.*s", (int)strcspn(tags, ","), tags);
        json_array_append_new(array, json_text(tag));
    }
    return array;
}
