#include "host/text/decode.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>

#include "host/util/error.h"
#include "host/util/file.h"

/* Replaces `out` with `raw` as UTF-8. False if it is not in that encoding. */
static bool convert(const char *encoding, const buffer *raw, buffer *out) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1) {
        return false;
    }
    buffer_free(out);
    char *from = (char *)raw->data;
    size_t left = raw->size;
    size_t room = 3 * raw->size;
    char *to = (char *)buffer_extend(out, 0, room);
    const bool done = left == 0 || iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    out->size -= room;
    iconv_close(converter);
    return done;
}

static void append_plain(const char *from, buffer *text) {
    static const struct {
        const char *typed;
        const char *plain;
    } spellings[] = {
        {"\r\n", "\n"}, {"\r", "\n"}, {"\uFEFF", ""}, {"\u00A0", " "}, {"\u202F", " "},
    };
    const size_t count = sizeof spellings / sizeof spellings[0];
    buffer_extend(text, 0, 0);
    while (*from != '\0') {
        const size_t ordinary = strcspn(from, "\r\xEF\xC2\xE2");
        buffer_append(text, from, ordinary);
        from += ordinary;
        size_t i = 0;
        while (i < count && strncmp(from, spellings[i].typed, strlen(spellings[i].typed)) != 0) {
            i++;
        }
        if (i < count) {
            buffer_append(text, spellings[i].plain, strlen(spellings[i].plain));
            from += strlen(spellings[i].typed);
        } else if (*from != '\0') {
            buffer_append(text, from++, 1);
        }
    }
}

bool text_read(const char *path, size_t limit, buffer *text) {
    AUTO_BUFFER raw = {0};
    AUTO_BUFFER utf8 = {0};
    if (!file_read(path, limit, &raw)) {
        return false;
    }
    const bool is_utf16 = raw.size >= 2 && (memcmp(raw.data, "\xFF\xFE", 2) == 0 ||
                                            memcmp(raw.data, "\xFE\xFF", 2) == 0);
    const bool converted =
        is_utf16 ? convert("UTF-16", &raw, &utf8)
                 : convert("UTF-8", &raw, &utf8) || convert("WINDOWS-1252", &raw, &utf8);
    if (!converted || strlen((const char *)utf8.data) != utf8.size) {
        return FAIL(STATUS_USAGE, "%s: it is not a text file; save it as plain text in UTF-8",
                    path);
    }
    append_plain((const char *)utf8.data, text);
    return true;
}

char *text_trim(char *text) {
    while (isspace((unsigned char)*text)) {
        text++;
    }
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        text[--length] = '\0';
    }
    return text;
}
