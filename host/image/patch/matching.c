#include "host/image/patch/matching.h"

#include <divsufsort.h>
#include <string.h>

enum {
    /* Another shift is worth its commands once it gets more than this many more bytes right. */
    LEAST_GAIN = 8,
    FILTER_BITS_PER_BYTE = 32,
};

typedef struct {
    const uint8_t *base;
    const uint8_t *target;
    int32_t base_size;
    int32_t target_size;
    const saidx_t *suffixes;
    /* A bit for the hash of each 8 bytes of the base. It spares new data nearly every search. */
    uint8_t *filter;
    uint64_t filter_bits;
} matcher;

static uint64_t filter_bit(const matcher *self, const uint8_t *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return (word * 0x9E3779B97F4A7C15U >> 32) * self->filter_bits >> 32;
}

static bool may_match(const matcher *self, int32_t at) {
    if (self->target_size - at <= LEAST_GAIN) {
        return false;
    }
    const uint64_t bit = filter_bit(self, self->target + at);
    return (self->filter[bit / 8] >> bit % 8 & 1) != 0;
}

static bool agrees(const matcher *self, int32_t at, int32_t shift) {
    return at + shift >= 0 && at + shift < self->base_size &&
           self->base[at + shift] == self->target[at];
}

static int32_t agreement(const matcher *self, const near_copy *range, int32_t shift) {
    int32_t count = 0;
    for (int32_t at = range->start; at < range->end; at++) {
        count += agrees(self, at, shift);
    }
    return count;
}

/* The longest exact copy that starts at `at`. It is next to where the rest of the target would sort
 * among the suffixes, and each suffix between two others shares what both of them share. */
static near_copy longest_copy(const matcher *self, int32_t at) {
    near_copy best = {at, at, 0};
    int32_t low = 0;
    int32_t high = self->base_size;
    int32_t low_end = at;
    int32_t high_end = at;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        near_copy next = {at, low_end < high_end ? low_end : high_end, self->suffixes[middle] - at};
        while (next.end < self->target_size && agrees(self, next.end, next.shift)) {
            next.end++;
        }
        best = next.end > best.end ? next : best;
        if (next.end == self->target_size) {
            break;
        }
        if (next.end + next.shift == self->base_size ||
            self->base[next.end + next.shift] < self->target[next.end]) {
            low = middle + 1;
            low_end = next.end;
        } else {
            high = middle;
            high_end = next.end;
        }
    }
    return best;
}

/* How far to go from `from`, in steps of 1 or -1 and at most `room` of them, so that right bytes
 * outnumber wrong ones by the most. */
static int32_t reach(const matcher *self, int32_t from, int32_t step, int32_t room, int32_t shift) {
    int32_t best = 0;
    for (int32_t taken = 0, lead = 0, best_lead = 0; taken < room; taken++) {
        lead += agrees(self, from + taken * step, shift) ? 1 : -1;
        if (lead > best_lead) {
            best_lead = lead;
            best = taken + 1;
        }
    }
    return best;
}

/* Grows two copies towards each other. Where they overlap, the cut keeps the most bytes right. */
static void meet(const matcher *self, near_copy *first, near_copy *second) {
    const int32_t room = second->start - first->end;
    first->end += reach(self, first->end, 1, room, first->shift);
    second->start -= reach(self, second->start - 1, -1, room, second->shift);
    if (first->end <= second->start) {
        return;
    }
    int32_t cut = second->start;
    for (int32_t at = second->start, lead = 0, best_lead = 0; at < first->end; at++) {
        lead += agrees(self, at, first->shift) - agrees(self, at, second->shift);
        if (lead > best_lead) {
            best_lead = lead;
            cut = at + 1;
        }
    }
    first->end = cut;
    second->start = cut;
}

/* It searches only where the present shift is wrong. A copy that is turned down spans few such
 * places, so no byte is compared more than a few times for each step of a search. */
static void scan(const matcher *self, buffer *copies) {
    near_copy present = {0};
    for (int32_t at = 0; at < self->target_size; at++) {
        if (agrees(self, at, present.shift) || !may_match(self, at)) {
            continue;
        }
        near_copy next = longest_copy(self, at);
        if (next.end - at > agreement(self, &next, present.shift) + LEAST_GAIN) {
            meet(self, &present, &next);
            buffer_append(copies, &present, sizeof present);
            present = next;
            at = next.end - 1;
        }
    }
    present.end += reach(self, present.end, 1, self->target_size - present.end, present.shift);
    buffer_append(copies, &present, sizeof present);
}

void near_copies_find(span base, span target, buffer *copies) {
    if (base.size == 0) {
        return;
    }
    AUTO_BUFFER suffix_memory = {0};
    AUTO_BUFFER filter = {0};
    saidx_t *suffixes = (saidx_t *)buffer_extend(&suffix_memory, 0, base.size * sizeof *suffixes);
    if (divsufsort(base.data, suffixes, (saidx_t)base.size) != 0) {
        out_of_memory();
    }
    const uint64_t bits = (uint64_t)base.size * FILTER_BITS_PER_BYTE;
    const matcher self = {.base = base.data,
                          .target = target.data,
                          .base_size = (int32_t)base.size,
                          .target_size = (int32_t)target.size,
                          .suffixes = suffixes,
                          .filter = buffer_extend(&filter, 0, bits / 8),
                          .filter_bits = bits};
    for (size_t at = 0; at + sizeof(uint64_t) <= base.size; at++) {
        const uint64_t bit = filter_bit(&self, base.data + at);
        self.filter[bit / 8] |= (uint8_t)(1 << bit % 8);
    }
    scan(&self, copies);
}
