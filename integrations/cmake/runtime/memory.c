/* gcc may call memmove and memcmp even in freestanding code. arch/riscv/runtime.c has memcpy and
 * memset. These are weak, so that an application's own take their place. */
#include <stddef.h>
#include <stdint.h>

void *memmove(void *to, const void *from, size_t size);
int memcmp(const void *a, const void *b, size_t size);

__attribute__((weak)) void *memmove(void *to, const void *from, size_t size) {
    uint8_t *out = to;
    const uint8_t *in = from;
    for (size_t i = 0; i < size; i++) {
        const size_t at = (uintptr_t)out < (uintptr_t)in ? i : size - 1 - i;
        out[at] = in[at];
    }
    return to;
}

__attribute__((weak)) int memcmp(const void *a, const void *b, size_t size) {
    const uint8_t *first = a;
    const uint8_t *second = b;
    for (size_t i = 0; i < size; i++) {
        if (first[i] != second[i]) {
            return first[i] - second[i];
        }
    }
    return 0;
}
