/* Promise P6 over random histories: see world.h.
 *
 *   test_histories [COUNT [FIRST]]     the histories with seeds from FIRST
 *
 * For each promise that is broken, it tells the shortest history that breaks it. */
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/histories/world.h"

enum {
    QUICK_COUNT = 300,
    QUIET_WAKES = 3,
    MAX_KINDS = 16,
};

static member *some_device(void) {
    return &world.devices[below((uint32_t)world.device_count)];
}

static void wake_a_device(void) {
    member *device = some_device();
    if (below(device->sleepiness) == 0) {
        member_wake(device, (weather){.battery_used = chance(25) ? 68 + below(15) : 0,
                                      .loss = chance(25) ? below(20) : 0,
                                      .cut_at = chance(20) ? 1 + below(1U << (2 + below(7))) : 0,
                                      .cut_in_trial = chance(8)});
    }
}

static void cut_every_trial(void) {
    member *device = some_device();
    for (uint32_t left = 2 + below(4); left != 0; left--) {
        member_wake(device, (weather){.cut_in_trial = true});
    }
}

static void stage_junk(void) {
    member *device = some_device();
    if (device->has_power && world.told.count != 0) {
        member_stage_junk(device, world.told.releases[below((uint32_t)world.told.count)].file);
    }
}

static void use_stolen_keys(void) {
    member *device = some_device();
    if (device->has_power) {
        member_take_stolen_image(device);
    }
}

static const struct {
    uint32_t weight;
    void (*happen)(void);
} events[] = {
    {90, wake_a_device},        {3, cut_every_trial},      {6, stage_junk},
    {20, release_next_version}, {4, release_late_version}, {16, release_next_bundle},
    {7, change_a_share},        {7, withdraw_a_release},   {3, retry_a_release},
    {3, give_server_its_key},   {12, add_factory_device},  {5, back_up},
    {4, restore_backup},        {1, use_stolen_keys},      {1, release_with_highest_counter},
    {4, tag_a_device},          {4, target_a_release},     {5, halt_or_resume_a_release},
};

static void let_something_happen(void) {
    uint32_t total = 0;
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        total += events[i].weight;
    }
    size_t chosen = 0;
    for (uint32_t left = below(total); left >= events[chosen].weight; chosen++) {
        left -= events[chosen].weight;
    }
    events[chosen].happen();
    world.clock += 3600;
    server_record_keys();
    supervise();
    if (chance(10)) {
        check_counts();
    }
}

static void run_quietly(void) {
    note("all is quiet");
    if (chance(80)) {
        give_server_its_key();
        server_record_keys();
    }
    if (chance(70)) {
        resume_all();
    }
    for (size_t i = 0; i < world.device_count && world.broken == NULL; i++) {
        member *device = &world.devices[i];
        unsigned wakes = 0;
        do {
            member_wake(device, (weather){0});
        } while (device->answered != NULL && ++wakes < QUIET_WAKES);
        promise(device->answered == NULL, "a device is offered something without end");
        check_ending(device);
    }
}

static void live(void) {
    add_factory_device();
    add_factory_device();
    for (uint32_t left = 10 + below(50); left != 0 && world.broken == NULL; left--) {
        let_something_happen();
    }
    run_quietly();
    check_counts();
}

typedef struct {
    const char *words;
    uint64_t count;
    uint64_t seed; /* of the shortest history */
    buffer diary;
} breach;

static void record(breach *breaches, uint64_t seed) {
    breach *kind = breaches;
    while (kind->words != NULL && strcmp(kind->words, world.broken) != 0) {
        kind++;
    }
    kind->words = world.broken;
    if (kind->count++ == 0 || world.diary.size < kind->diary.size) {
        kind->seed = seed;
        kind->diary.size = 0;
        buffer_append(&kind->diary, world.diary.data, world.diary.size);
    }
}

static uint64_t count = QUICK_COUNT;
static uint64_t first = 1;
static char folder[] = "/tmp/pqboot-histories-XXXXXX";

TEST(no_device_is_left_behind) {
    static breach breaches[MAX_KINDS];
    files_begin(folder);
    for (uint64_t seed = first; seed < first + count; seed++) {
        world_begin(folder, seed);
        live();
        if (world.broken != NULL) {
            record(breaches, seed);
        }
        world_end();
    }
    for (const breach *kind = breaches; kind->words != NULL; kind++) {
        printf("In %" PRIu64 " histories, %s. History %" PRIu64 ":\n%s\n", kind->count, kind->words,
               kind->seed, (const char *)kind->diary.data);
    }
    assert_null(breaches[0].words);
}

TEST(the_histories_cover_every_kind_of_event) {
    static const char *const words[SIGHT_COUNT] = {
#define SIGHT_WORDS(symbol, words) words,
        SIGHTS(SIGHT_WORDS)
#undef SIGHT_WORDS
    };
    printf("%9" PRIu64 " histories\n", count);
    for (size_t i = 0; i < SIGHT_COUNT; i++) {
        printf("%9" PRIu64 " %s\n", sights[i], words[i]);
        assert_true(sights[i] != 0 || count < QUICK_COUNT);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_device_is_left_behind),
        cmocka_unit_test(the_histories_cover_every_kind_of_event),
    };
    count = argc > 1 ? strtoull(argv[1], NULL, 0) : count;
    first = argc > 2 ? strtoull(argv[2], NULL, 0) : first;
    if (mkdtemp(folder) == NULL) {
        perror(folder);
        return 1;
    }
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) != 0 || failed != 0;
}
