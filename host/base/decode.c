#include "host/base/decode.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "host/base/error.h"
#include "host/base/file.h"

/* Replaces `out` with the bytes as UTF-8. Each `unit` of them that is not in that encoding becomes
 * a '?', and makes it false. */
static bool convert(const char *encoding, size_t unit, const uint8_t *bytes, size_t size,
                    buffer *out) {
    buffer_free(out);
    buffer_extend(out, 0, 0);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1) {
        return false;
    }
    bool exact = true;
    for (char *from = (char *)bytes; size > 0;) {
        char block[4096];
        char *to = block;
        size_t room = sizeof block;
        const bool stuck =
            iconv(converter, &from, &size, &to, &room) == (size_t)-1 && errno != E2BIG;
        buffer_append(out, block, sizeof block - room);
        if (stuck) {
            const size_t skipped = unit < size ? unit : size;
            buffer_append(out, "?", 1);
            from += skipped;
            size -= skipped;
            exact = false;
        }
    }
    iconv_close(converter);
    return exact;
}

static void append_plain(const buffer *utf8, buffer *text) {
    static const struct {
        const char *typed;
        const char *plain;
    } spellings[] = {
        {"\r\n", "\n"}, {"\r", "\n"}, {"\uFEFF", ""}, {"\u00A0", " "}, {"\u202F", " "},
    };
    const size_t count = sizeof spellings / sizeof spellings[0];
    const char *from = (const char *)utf8->data;
    const char *const end = from + utf8->size;
    buffer_extend(text, 0, 0);
    while (from < end) {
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
        } else if (from < end) {
            buffer_append(text, from++, 1);
        }
    }
}

static bool starts_with(const uint8_t *bytes, size_t size, const char *mark) {
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

bool text_decode(const uint8_t *bytes, size_t size, buffer *text) {
    AUTO_BUFFER utf8 = {0};
    const size_t mark = starts_with(bytes, size, "\uFEFF") ? strlen("\uFEFF") : 0;
    const bool exact = starts_with(bytes, size, "\xFF\xFE") || starts_with(bytes, size, "\xFE\xFF")
                           ? convert("UTF-16", 2, bytes, size, &utf8)
                           : convert("UTF-8", 1, bytes, size, &utf8) ||
                                 convert("WINDOWS-1252", 1, bytes + mark, size - mark, &utf8);
    append_plain(&utf8, text);
    return exact && memchr(utf8.data, 0, utf8.size) == NULL;
}

bool text_read(const char *path, size_t limit, buffer *text) {
    AUTO_BUFFER raw = {0};
    return file_read(path, limit, &raw) &&
           (text_decode(raw.data, raw.size, text) ||
            FAIL(ERROR_INPUT, "%s: it is not a text file; save it as plain text in UTF-8", path));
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
