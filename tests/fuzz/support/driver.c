/* libFuzzer's entry points, and the pieces of an input. */
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/base/file.h"
#include "tests/fuzz/support/fuzz.h"

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A short quarantine covers one input, and the default one costs much time in page faults. */
const char *__asan_default_options(void) {
    return "quarantine_size_mb=8:allocator_release_to_os_interval_ms=-1";
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    /* Outside a test, cmocka prints a failed assertion only if it is told to abort. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    fuzz_start();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    error_clear();
    fuzz_one(&(span){data, size});
    return 0;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

span take_bytes(span *input, size_t size) {
    const span taken = {input->data, smaller(size, input->size)};
    *input = (span){input->data + taken.size, input->size - taken.size};
    return taken;
}

uint32_t take_number(span *input, size_t bytes) {
    const span taken = take_bytes(input, bytes);
    uint32_t number = 0;
    memcpy(&number, taken.data, taken.size);
    return number;
}

uint8_t take_byte(span *input) {
    return (uint8_t)take_number(input, 1);
}

static void splice(buffer *bytes, size_t at, size_t removed, span added) {
    const size_t rest = smaller(at + removed, bytes->size);
    AUTO_BUFFER old = *bytes;
    *bytes = (buffer){0};
    buffer_append(bytes, old.data, at);
    buffer_append(bytes, added.data, added.size);
    buffer_append(bytes, old.data + rest, old.size - rest);
}

bool take_edits(span *input, buffer *bytes, const size_t *landmarks, size_t count) {
    const unsigned edits = take_byte(input) % 8;
    buffer_extend(bytes, 0, 0);
    for (unsigned i = 0; i < edits; i++) {
        const uint8_t kind = take_byte(input);
        const size_t landmark = (kind >> 3) % (count + 1);
        const size_t wanted =
            landmark < count ? landmarks[landmark] + take_byte(input) % 32 : take_number(input, 2);
        const size_t at = wanted % (bytes->size + 1);
        const size_t size = 1 + take_byte(input) % 32;
        if (kind % 8 < 5) {
            const span added = take_bytes(input, size);
            splice(bytes, at, added.size, added);
        } else if (kind % 8 == 5) {
            splice(bytes, at, 0, take_bytes(input, size));
        } else {
            splice(bytes, at, kind % 8 == 6 ? size : bytes->size, take_bytes(input, 0));
        }
    }
    return edits != 0;
}

void take_patches(span *input, void *structure, size_t size) {
    for (unsigned count = take_byte(input) % 16; count > 0; count--) {
        const uint32_t place = take_number(input, 2);
        const size_t at = (place & 0x3FFF) % size;
        const span patch = take_bytes(input, smaller(1 + (place >> 14), size - at));
        memcpy((uint8_t *)structure + at, patch.data, patch.size);
    }
}

span exact_copy(span bytes) {
    /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): ASan's malloc(0) is not NULL. */
    uint8_t *copy = malloc(bytes.size);
    if (bytes.size != 0) {
        memcpy(copy, bytes.data, bytes.size);
    }
    return (span){copy, bytes.size};
}

void exact_free(span *copy) {
    free((void *)copy->data);
}

const char *as_file(span bytes) {
    static char path[32];
    static int file = -1;
    if (file < 0) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/dev/fd/%d", file);
    }
    assert_int_equal(pwrite(file, bytes.data, bytes.size, 0), bytes.size);
    assert_int_equal(ftruncate(file, (off_t)bytes.size), 0);
    return path;
}

static char *scratch;

static void discard_scratch(void) {
    folder_discard(&scratch);
}

char *in_scratch(const char *name) {
    if (scratch == NULL) {
        scratch = folder_temporary();
        assert_true(scratch != NULL && atexit(discard_scratch) == 0);
    }
    return text_format("%s/%s", scratch, name);
}

bool explained(bool done, const char *name) {
    if (done != (error_recorded() == ERROR_NONE) || (!done && !strstr(error_message(), name))) {
        fail_msg("%s, with the message '%s'", done ? "done" : "failed", error_message());
    }
    error_clear();
    return done;
}
