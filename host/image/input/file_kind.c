#include "host/image/input/file_kind.h"

#include <ctype.h>
#include <magic.h>
#include <openssl/asn1.h>
#include <openssl/err.h>
#include <regex.h>
#include <string.h>
#include <sys/param.h>

#include "host/base/decode.h"
#include "host/image/keys/pem.h"

enum {
    /* libmagic also looks at the end of what it is given, where firmware may keep an archive. */
    MAGIC_HEAD = 1024,
    /* Shorter or more monotonous text is a stand-in for a payload, as a test harness makes. */
    LEAST_TEXT_SIZE = 256,
    LEAST_TEXT_CHARACTERS = 16,
};

typedef struct {
    const char *sign;
    const char *kind;
} known_kind;

/* How a file starts. libmagic has no type for the first three, and goes by two bytes for gzip. */
static const known_kind starts[] = {
    {"UF2\nWQ]\x9E", "a UF2 file"},
    {"DfuSe\x01", "a DfuSe file"},
    {"\x96\xF3\xB8\x3D", "a big-endian MCUboot image"},
    {"\x1F\x8B\x08", "a gzip archive"},
    {"\177ELF", "an ELF file"},
    {NULL, NULL},
};

/* libmagic has a name for one random file in twenty, so only types with a long signature count. */
static const known_kind media_types[] = {
    {"application/zip", "a zip archive"},
    {"application/java-archive", "a zip archive"},
    {"application/x-tar", "a tar archive"},
    {"application/x-gtar", "a tar archive"},
    {"application/x-ustar", "a tar archive"},
    {"application/x-xz", "an xz archive"},
    {"application/x-bzip2", "a bzip2 archive"},
    {"application/zstd", "a Zstandard archive"},
    {"application/x-lz4", "an LZ4 archive"},
    {"application/x-lzip", "an lzip archive"},
    {"application/x-7z-compressed", "a 7-Zip archive"},
    {"application/x-rar", "a RAR archive"},
    {"application/vnd.rar", "a RAR archive"},
    {"application/vnd.ms-cab-compressed", "a cabinet archive"},
    {"application/x-archive", "a static library"},
    {"application/vnd.debian.binary-package", "a Debian package"},
    {"application/vnd.microsoft.portable-executable", "a Windows program"},
    {"application/x-mach-binary", "a macOS program"},
    {"application/vnd.sqlite3", "an SQLite database"},
    {"application/pdf", "a PDF document"},
    {"image/png", "a PNG picture"},
    {NULL, NULL},
};

/* What some line of a text looks like. */
static const known_kind lines[] = {
    {"^[ \t]*S[0-9][[:xdigit:]]{8}", "a Motorola S-record file"},
    {"^[ \t]*@[[:xdigit:]]{4}", "firmware as TI-TXT or Verilog text"},
    {"^[ \t]*\\[[[:alpha:]][^]]*\\]", "a settings file"},
    {"^[ \t]*\\{?[ \t]*\"[^\"]+\"[ \t]*:", "a JSON file"},
    {"^M[A-I][[:alnum:]+/]{42,}=*$", "a key or certificate in base64"},
    {"^#! ?/", "a script"},
    {"^version https://git-lfs", "a Git LFS pointer"},
    {NULL, NULL},
};

static const char *kind_by_start(span file) {
    const known_kind *known = starts;
    while (known->sign != NULL && (file.size < strlen(known->sign) ||
                                   memcmp(file.data, known->sign, strlen(known->sign)) != 0)) {
        known++;
    }
    return known->kind;
}

/* Keys, plain or encrypted, certificates and PKCS#12 stores are each one ASN.1 sequence. An editor
 * may have added a line's ending. */
static bool is_der(span file) {
    const uint8_t *next = file.data;
    ASN1_SEQUENCE_ANY *parts = d2i_ASN1_SEQUENCE_ANY(NULL, &next, (long)file.size);
    while (next < file.data + file.size && isspace(*next)) {
        next++;
    }
    const bool whole = sk_ASN1_TYPE_num(parts) >= 2 && next == file.data + file.size;
    sk_ASN1_TYPE_pop_free(parts, ASN1_TYPE_free);
    ERR_clear_error();
    return whole;
}

static bool has_line(const buffer *text, const char *pattern) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0) {
        return false;
    }
    const bool found = regexec(&compiled, (const char *)text->data, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

/* Code is full of control characters, so a file with one is not text. */
static const char *kind_of_text(span file) {
    AUTO_BUFFER text = {0};
    (void)text_decode(file.data, file.size, &text);
    if (pem_classify(&text) != PEM_NOT_A_KEY) {
        return "a key";
    }
    bool seen[UINT8_MAX + 1] = {false};
    size_t characters = 0;
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t c = text.data[i];
        if (iscntrl(c) && !isspace(c) && c != '\x1A') {
            return NULL;
        }
        characters += isprint(c) && !seen[c] ? 1 : 0;
        seen[c] = true;
    }
    for (const known_kind *known = lines; known->sign != NULL; known++) {
        if (has_line(&text, known->sign)) {
            return known->kind;
        }
    }
    return text.size >= LEAST_TEXT_SIZE && characters >= LEAST_TEXT_CHARACTERS ? "text" : NULL;
}

/* Nothing reads it, but a HEX file or a key that was saved so must not pass for a binary. */
static bool is_utf16(magic_t library, span file) {
    magic_setflags(library, MAGIC_MIME_ENCODING | MAGIC_NO_CHECK_SOFT |
                                (MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_ENCODING));
    const char *encoding = magic_buffer(library, file.data, MIN(file.size, MAGIC_HEAD));
    /* Of a short file it asks little more than the mark. Ours also start with ASCII. */
    return encoding != NULL && strncmp(encoding, "utf-16", strlen("utf-16")) == 0 &&
           file.size >= 4 && (file.data[2] == 0) != (file.data[3] == 0);
}

static bool ask_libmagic(span file, const char **kind) {
    magic_t library = magic_open(MAGIC_MIME_TYPE | (MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_TAR));
    const char *type = library != NULL && magic_load(library, NULL) == 0
                           ? magic_buffer(library, file.data, MIN(file.size, MAGIC_HEAD))
                           : "";
    const bool works = type == NULL || type[0] != '\0' ||
                       FAIL(ERROR_UNAVAILABLE, "libmagic cannot load its database of file types");
    /* It gives up, with no type, on some data that it starts to read as a format. */
    for (const known_kind *known = media_types; type != NULL && known->sign != NULL; known++) {
        *kind = strcmp(type, known->sign) == 0 ? known->kind : *kind;
    }
    if (works && *kind == NULL && is_utf16(library, file)) {
        *kind = FILE_KIND_UTF16;
    }
    magic_close(library);
    return works;
}

bool file_kind(span file, const char **kind) {
    *kind = NULL;
    if (file.size == 0 || container_has_magic(file)) {
        return true;
    }
    const span head = {file.data, MIN(file.size, FILE_KIND_HEAD)};
    *kind = is_der(head) ? "a key or certificate in DER" : kind_by_start(head);
    if (*kind == NULL && !ask_libmagic(head, kind)) {
        return false;
    }
    *kind = *kind != NULL ? *kind : kind_of_text(head);
    return true;
}
