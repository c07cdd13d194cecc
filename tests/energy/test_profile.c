#include "host/provision/energy/profile.h"
#include "tests/energy/scratch.h"

#define BASED "[profile]\nbase = esp32c6-software\n"

/* An instruction takes 20 ns and 2 nJ, and a byte read 100 ns and 15 nJ. */
#define ROUND_NUMBERS                                                                              \
    "[profile]\nsupply = 2 V\n"                                                                    \
    "[core]\nclock = 100 MHz\ncycles_per_instruction = 2\nrunning = 50 mA\n"                       \
    "[flash]\nread_speed = 10 MB/s\nreading = 50 mW\nprogram_speed = 100 kB/s\n"                   \
    "programming = 100 mW\nerase_time = 50 ms\nerasing = 0.15 A\n"                                 \
    "[radio]\nspeed = 10 kB/s\ntransmitting = 1 W\nreceiving = 0.5 W\n[sleep]\nsleeping = 5 uA\n"

static energy_profile load(const char *text) {
    energy_profile profile;
    assert_true(profile_load(scratch_file("mine.ini", text), &profile));
    return profile;
}

static void the_default_profile_has_the_datasheets_power_and_no_engine(void **state) {
    (void)state;
    energy_profile profile;
    assert_true(profile_load(NULL, &profile));
    assert_string_equal(profile.name, "esp32c6-software");
    assert_near(profile.running, 0.0891);
    assert_near(profile.sleeping, 23.1e-6);
    assert_true(profile.engine.cycles_per_byte == 0);
    assert_true(profile_load("ESP32C6", &profile));
    assert_near(profile.running, 0.0891);
    assert_near(profile.engine.cycles_per_byte, 12.0);
}

static void an_estimate_adds_instructions_reads_programs_and_erases(void **state) {
    (void)state;
    const energy_profile profile = load(ROUND_NUMBERS);
    const pqb_meter meter = {.flash_read = 100000, .flash_programmed = 1000, .sectors_erased = 2};
    const energy_estimate estimate = profile_estimate(&profile, 1000000, &meter);
    assert_near(estimate.seconds, 0.02 + 0.01 + 0.01 + 0.1);
    assert_near(estimate.millijoules, 2 + 1.5 + 2 + 40);
    assert_int_equal(profile_rates(&profile).picojoules_per_instruction, 2000);
    assert_int_equal(profile_rates(&profile).picojoules_per_flash_byte, 15000);
}

static double block_seconds(const energy_profile *profile, uint16_t kib) {
    return profile_estimate(profile, 0, &(pqb_meter){.blocks_erased = 2, .block_kib = kib})
               .seconds /
           2;
}

static void a_block_takes_its_own_time_or_else_that_of_its_sectors(void **state) {
    (void)state;
    const energy_profile shipped = load("[profile]\nformat = 1\nbase = esp32c6\n");
    assert_near(block_seconds(&shipped, 32), 0.2);
    assert_near(block_seconds(&shipped, 64), 0.3);
    assert_near(block_seconds(&shipped, 16), 4 * 0.07);
    const energy_profile older = load(ROUND_NUMBERS);
    assert_near(block_seconds(&older, 64), 16 * 0.05);
}

static void an_engine_takes_over_only_the_images_sha256(void **state) {
    (void)state;
    const energy_profile profile =
        load(ROUND_NUMBERS "[hash_engine]\ncycles_per_byte = 10\nhashing = 100 mW\n");
    pqb_meter meter = {.instructions = {[PQB_WORK_IMAGE] = 4000000}};
    assert_near(profile_estimate(&profile, 5000000, &meter).millijoules, 10.0);
    meter.sha256_bytes = 100000;
    assert_near(profile_estimate(&profile, 5000000, &meter).millijoules, 2.0 + 2.0);
    /* In admission, other hashes read the same bytes. SHA-256 is 50 to 65 instructions of each. */
    meter.instructions[PQB_WORK_IMAGE] = 15000000;
    const double admission = profile_estimate(&profile, 15000000, &meter).millijoules;
    assert_true(admission > 17 + 2 && admission < 20 + 2);
}

static void each_kind_of_work_has_its_own_cycles(void **state) {
    (void)state;
    const energy_profile profile =
        load(ROUND_NUMBERS "[cycles]\nsha2 = 1\npoly1305 = 3\ned25519 = 5\n");
    pqb_meter meter = {.instructions = {[PQB_WORK_IMAGE] = 1000000}};
    assert_near(profile_estimate(&profile, 1500000, &meter).seconds, 0.03 + 0.01);
    meter.instructions[PQB_WORK_ED25519] = 100000;
    meter.instructions[PQB_WORK_MLDSA] = 400000;
    assert_near(profile_estimate(&profile, 1500000, &meter).seconds, 0.01 + 0.005 + 0.008);
}

static void one_figure_for_cycles_replaces_all_of_its_bases(void **state) {
    (void)state;
    const energy_profile profile =
        load(BASED "[core]\ncycles_per_instruction = 2\n[cycles]\nmldsa = 3\n");
    assert_near(profile.cycles.sha2, 2.0);
    assert_near(profile.cycles.poly1305, 2.0);
    assert_near(profile.cycles.mldsa, 3.0);
}

static void a_boot_fetches_the_code_of_what_it_ran(void **state) {
    (void)state;
    const energy_profile profile =
        load(ROUND_NUMBERS "[flash]\nboot_code = 20 kB\ncheck_code = 5 kB\n");
    pqb_meter meter = {.instructions = {[PQB_WORK_OTHER] = 1000}};
    assert_near(profile_estimate(&profile, 100000, &meter).seconds, 0.002 + 0.002);
    meter.instructions[PQB_WORK_ED25519] = meter.instructions[PQB_WORK_MLDSA] = 1000;
    assert_near(profile_estimate(&profile, 100000, &meter).seconds, 0.002 + 0.003);
}

static void a_ports_loader_and_copies_are_in_a_whole_boot_and_the_rom_is_beside_it(void **state) {
    (void)state;
    const energy_profile profile =
        load(ROUND_NUMBERS "[hash_engine]\ncycles_per_byte = 10\nhashing = 100 mW\n"
                           "[port]\nstart_up = 1 ms\nloader = 10 kB\ncopy_cycles = 1\n"
                           "loader_cycles = 4\n[rom]\ntime = 8 ms\nrunning = 50 mW\n");
    pqb_meter meter = {.flash_read = 100000};
    assert_near(profile_estimate(&profile, 100000, &meter).seconds, 0.002 + 0.011);
    meter.instructions[PQB_WORK_OTHER] = 1000;
    assert_near(profile_estimate(&profile, 100000, &meter).seconds, 0.002 + 0.011 + 0.0025);
    assert_near(profile_estimate_loader(&profile).millijoules, 0.05 + 0.15 + 0.01 + 0.04 + 0.1);
    assert_near(profile_estimate_rom(&profile).millijoules, 0.4);
}

static void a_reading_replaces_its_bases_number_however_it_is_typed(void **state) {
    (void)state;
    const energy_profile profile = load("\xEF\xBB\xBF[Profile]\r\nBase = esp32c6\r\nsupply=3V\r\n"
                                        "[sleep]\r\nSleeping = 12,5 \xC2\xB5"
                                        "A\r\n");
    assert_near(profile.sleeping, 37.5e-6);
    assert_near(profile.running, 0.081);
    assert_near(profile.engine.cycles_per_byte, 12.0);
}

static void a_wrong_profile_is_refused_with_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {BASED "[core]\nrunning = 27\n", "mine.ini:4: running: '27' is not a current or power"},
        {BASED "[core]\nrunning = 0 mA\n", "mine.ini:4: running"},
        {BASED "[core]\nclock = 0 MHz\n", "mine.ini:4: clock"},
        {BASED "[core]\nspeed = 1 MHz\n", "mine.ini:4: unknown key 'speed' in [core]"},
        {BASED "[cpu]\nclock = 1 MHz\n", "mine.ini:4: 'clock' is not under"},
        {BASED "[port]\ncopy_cycles = -1\n", "mine.ini:4: copy_cycles"},
        {BASED "[rom]\ntime = 8\n", "mine.ini:4: time"},
        {BASED "[hash_engine]\nhashing = 1 mA\n", "[hash_engine] needs 'cycles_per_byte'"},
        {"[profile]\nbase = mine.ini\n", "mine.ini:2: the base 'mine.ini' is not"},
        {"[profile]\nformat = 2\n", "mine.ini:2: "},
        {"[profile]\nsupply = 3 V\n", "mine.ini: [core] needs 'clock'"},
    };
    energy_profile profile;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_refused(profile_load(scratch_file("mine.ini", cases[i][0]), &profile), cases[i][1]);
    }
    error_clear();
    assert_refused(profile_load("esp32", &profile), "esp32: no such file, and not a shipped");
}

static void a_wake_program_pays_for_its_own_bytes_and_not_the_bootloaders(void **state) {
    (void)state;
    energy_profile profile = {.clock = 1e6,
                              .cycles_per_instruction = 2,
                              .running = 0.1,
                              .read_speed = 1e6,
                              .reading = 0.1,
                              .boot_code = 9000,
                              .port.loader = 70000};
    /* 2 ms of instructions at 100 mW, and 1 ms for each kB at 200 mW. */
    assert_near(profile_estimate_wake(&profile, 1000, 1000).millijoules, 0.2 + 10 * 0.2);
    profile.wake_code = 2000;
    assert_near(profile_estimate_wake(&profile, 1000, 1000).millijoules, 0.2 + 3 * 0.2);
    profile.boot_code = 0; /* as in a profile whose base has a wake_code, for code in RAM */
    assert_near(profile_estimate_wake(&profile, 1000, 1000).millijoules, 0.2 + 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_profile_has_the_datasheets_power_and_no_engine),
        cmocka_unit_test(an_estimate_adds_instructions_reads_programs_and_erases),
        cmocka_unit_test(a_block_takes_its_own_time_or_else_that_of_its_sectors),
        cmocka_unit_test(an_engine_takes_over_only_the_images_sha256),
        cmocka_unit_test(each_kind_of_work_has_its_own_cycles),
        cmocka_unit_test(one_figure_for_cycles_replaces_all_of_its_bases),
        cmocka_unit_test(a_boot_fetches_the_code_of_what_it_ran),
        cmocka_unit_test(a_ports_loader_and_copies_are_in_a_whole_boot_and_the_rom_is_beside_it),
        cmocka_unit_test(a_reading_replaces_its_bases_number_however_it_is_typed),
        cmocka_unit_test(a_wrong_profile_is_refused_with_its_line),
        cmocka_unit_test(a_wake_program_pays_for_its_own_bytes_and_not_the_bootloaders),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
