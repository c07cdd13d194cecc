#include "bench/measure.h"

#define PAINT 0xC5A17E3BU

static inline uint32_t retired(void) {
    uint32_t count;
    __asm__ volatile("csrr %0, minstret" : "=r"(count) : : "memory");
    return count;
}

measurement measure(void (*function)(void)) {
    /* No interrupt is enabled, so nothing but `function` writes below the stack pointer. */
    volatile uint32_t *top;
    __asm__ volatile("mv %0, sp" : "=r"(top));
    volatile uint32_t *lowest = top - MEASURE_STACK_LIMIT / 4;
    for (volatile uint32_t *word = lowest; word < top; word++) {
        *word = PAINT;
    }
    const uint32_t start = retired();
    function();
    const uint32_t end = retired();
    while (lowest < top && *lowest == PAINT) {
        lowest++;
    }
    return (measurement){end - start - 1, 4 * (uint32_t)(top - lowest)};
}
