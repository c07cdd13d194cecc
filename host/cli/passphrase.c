#include "host/cli/passphrase.h"

#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/base/error.h"
#include "host/base/file.h"

enum {
    MAX_PASSPHRASE = 1000, /* OpenSSL's PEM reader takes a little more */
    MAX_FILE = 65536,
};

static const char *from_environment(void) {
    const char *text = getenv("PQBOOT_PASSPHRASE");
    return text != NULL && text[0] != '\0' ? text : NULL;
}

/* The first line, without a byte order mark or its ending. */
static bool from_file(const char *file, buffer *out) {
    AUTO_BUFFER text = {0};
    if (!file_read(file, MAX_FILE, &text)) {
        return false;
    }
    const char *line = (const char *)text.data;
    if (strlen(line) != text.size) {
        return FAIL(ERROR_INPUT, "%s: the passphrase has zero bytes; save it as UTF-8 text", file);
    }
    line += strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    buffer_append(out, line, strcspn(line, "\r\n"));
    return out->size > 0 ||
           FAIL(ERROR_INPUT, "%s: the first line is empty; it must be the passphrase", file);
}

static bool from_terminal(const char *subject, bool is_new, buffer *out) {
    if (!isatty(STDIN_FILENO)) {
        return FAIL(ERROR_INPUT,
                    "%s: needs a passphrase, and there is no terminal to ask on; give "
                    "--passphrase-file or set PQBOOT_PASSPHRASE",
                    subject);
    }
    AUTO_TEXT prompt = text_format("Passphrase for %s: ", subject);
    char typed[MAX_PASSPHRASE + 2] = "";
    if (EVP_read_pw_string(typed, MAX_PASSPHRASE + 1, prompt, is_new) == 0) {
        buffer_append(out, typed, strlen(typed));
    }
    explicit_bzero(typed, sizeof typed);
    return out->size > 0 || FAIL(ERROR_INPUT, "%s: no passphrase was typed%s", subject,
                                 is_new ? ", or the two differ" : "");
}

bool passphrase_is_given(const char *file) {
    return file != NULL || from_environment() != NULL;
}

bool passphrase_get(const char *file, const char *subject, bool is_new, buffer *out) {
    const char *text = from_environment();
    if (file == NULL && text != NULL) {
        buffer_append(out, text, strlen(text));
    } else if (!(file != NULL ? from_file(file, out) : from_terminal(subject, is_new, out))) {
        return false;
    }
    return out->size <= MAX_PASSPHRASE ||
           FAIL(ERROR_INPUT, "%s: the passphrase is longer than %d bytes", subject, MAX_PASSPHRASE);
}

static bool get_for_key(const void *file, const char *key_path, buffer *out) {
    return passphrase_get(file, key_path, false, out);
}

passphrase_source passphrase_from(const char *file) {
    return (passphrase_source){get_for_key, file};
}
