#include "host/base/decode.h"

#include <ctype.h>
#include <string.h>
#include <uniconv.h>

#include "host/base/error.h"
#include "host/base/file.h"

/* What editors and spreadsheets write for a line's end, for nothing and for a space. */
static const struct {
    const char *typed;
    const char *plain;
} spellings[] = {
    {"\r\n", "\n"},  {"\r", "\n"},    {"\uFEFF", ""}, {"\u00EF\u00BB\u00BF", ""},
    {"\u00A0", " "}, {"\u202F", " "},
};

static void append_plain(const char *from, const char *end, buffer *text) {
    const size_t count = sizeof spellings / sizeof spellings[0];
    buffer_extend(text, 0, 0);
    while (from < end) {
        const size_t ordinary = strcspn(from, "\r\xEF\xC2\xC3\xE2");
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

bool text_decode(const uint8_t *bytes, size_t size, buffer *text) {
    /* Room for the longest result, so that no copy of a key is left in memory that is not wiped. */
    AUTO_BUFFER utf8 = {0};
    size_t length = 2 * size + 16;
    uint8_t *room = buffer_extend(&utf8, 0, length);
    const bool decoded =
        u8_conv_from_encoding("autodetect_utf8", iconveh_error, (const char *)bytes, size, NULL,
                              room, &length) == room;
    length = decoded ? length : 0; /* any bytes are Latin-1, so only a broken iconv fails */
    room[length] = 0;
    append_plain((const char *)room, (const char *)room + length, text);
    return decoded && memchr(room, 0, length) == NULL;
}

bool text_read(const char *path, size_t limit, buffer *text) {
    AUTO_BUFFER raw = {0};
    return file_read(path, limit, &raw) &&
           (text_decode(raw.data, raw.size, text) ||
            FAIL(ERROR_INPUT,
                 "%s: it has zero bytes, so it is UTF-16 or not text; save it as UTF-8", path));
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
