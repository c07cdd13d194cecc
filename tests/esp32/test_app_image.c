/* No application, however malformed, is given memory that is not its own. */
#include <string.h>

#include "ports/esp32/map.h"
#include "tests/sim/expect.h"
#include "tests/support/boards.h"

enum {
    START = 0x200,
    SIZE = 0x12000,
    IDF_WORD = 6 + ESP_PAGE_SIZE / 4, /* where the first segment's address is */
    MCUBOOT_WORD = START / 4 + 2,
};

static esp_chip esp32c6, esp32c3;
static const esp_chip *const chips[] = {&esp32c6, &esp32c3};
static uint32_t slot[SIZE / 4];
static esp_app app;

static const char *parse(const esp_chip *chip) {
    const pqb_source source = pqb_source_memory(slot, sizeof slot);
    return pqb_esp_app_parse(&app, chip, &source, START);
}

/* Code at the start of RAM, and one more segment. */
static void make_mcuboot(const esp_chip *chip, uint32_t address, uint32_t offset, uint32_t size) {
    const uint32_t code = chip->ram.code;
    const uint32_t header[] = {ESP_MCUBOOT_MAGIC, code, code, 0x400, 16, address, offset, size};
    memset(slot, 0, sizeof slot);
    memcpy(slot + START / 4, header, sizeof header);
}

/* One segment, and then code at the start of RAM. */
static esp_image_header *make_idf(const esp_chip *chip, uint32_t address) {
    const esp_image_header header = {
        .magic = ESP_IMAGE_MAGIC, .segment_count = 2, .entry = chip->ram.code, .chip_id = chip->id};
    const uint32_t segments[] = {address, 8, 0, 0, chip->ram.code, 16};
    memset(slot, 0xFF, sizeof slot);
    memcpy(slot + IDF_WORD, segments, sizeof segments);
    return memcpy(slot + ESP_PAGE_SIZE / 4, &header, sizeof header);
}

static void expect_fault(const esp_chip *chip, const char *words) {
    const char *fault = parse(chip);
    assert_non_null(fault);
    assert_non_null(strstr(fault, words));
}

TEST(a_segment_may_end_where_its_memory_does_and_no_later) {
    for (size_t i = 0; i < COUNT_OF(chips); i++) {
        const esp_chip *chip = chips[i];
        const uint32_t ends[] = {chip->ram.data + chip->ram.size, chip->ram.code + chip->ram.size,
                                 chip->kept_ram.data + chip->kept_ram.size};
        for (size_t j = 0; j < COUNT_OF(ends); j++) {
            make_mcuboot(chip, ends[j] - 8, START, 8);
            assert_null(parse(chip));
            make_mcuboot(chip, ends[j] - 8, START, 9);
            expect_fault(chip, "outside the application's memory");
            make_idf(chip, ends[j] - 8);
            assert_null(parse(chip));
            make_idf(chip, ends[j] - 4);
            expect_fault(chip, "outside the application's memory");
        }
    }
}

TEST(a_segment_comes_from_the_signed_payload) {
    const uint32_t ranges[][2] = {{START - 1, 4}, {SIZE - 3, 4}, {UINT32_MAX, 2}, {START, ~0xFFU}};
    make_mcuboot(&esp32c6, esp32c6.ram.data, SIZE - 4, 4);
    assert_null(parse(&esp32c6));
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        make_mcuboot(&esp32c6, esp32c6.ram.data, ranges[i][0], ranges[i][1]);
        expect_fault(&esp32c6, "not inside the signed payload");
    }
    make_idf(&esp32c6, 0);
    slot[IDF_WORD + 1] = -8U; /* padding that would lead back to itself */
    expect_fault(&esp32c6, "truncated");
}

TEST(a_mapped_segment_keeps_its_place_in_a_page) {
    make_idf(&esp32c3, 0x3C010020);
    assert_null(parse(&esp32c3));
    assert_int_equal(app.segments[0].kind, ESP_SEGMENT_MAPPED);
    assert_int_equal(app.segments[0].offset, 0x10020);
    make_idf(&esp32c3, 0x3C018020);
    expect_fault(&esp32c3, "not aligned");
    make_idf(&esp32c3, 0x3C7F0020);
    expect_fault(&esp32c3, "outside the application's memory");
}

TEST(a_wrong_header_is_refused) {
    make_idf(&esp32c3, 0);
    expect_fault(&esp32c6, "another chip");
    make_idf(&esp32c3, 0)->segment_count = ESP_MAX_SEGMENTS + 1;
    expect_fault(&esp32c3, "not valid");
    make_idf(&esp32c3, 0)->entry = esp32c3.loader;
    expect_fault(&esp32c3, "entry point");
    make_idf(&esp32c3, 0)->entry = esp32c3.ram.data;
    expect_fault(&esp32c3, "entry point");
}

/* Judged by where the bootloader is loaded, and not by the ranges that the parser uses. */
static void expect_harmless(const esp_chip *chip, const esp_segment *segment) {
    const uint64_t start = segment->address;
    const uint64_t end = start + segment->size;
    const uint32_t stage = chip->settings - ESP_STAGE_SIZE;
    assert_true(segment->offset >= START && (uint64_t)segment->offset + segment->size <= SIZE);
    if (segment->kind == ESP_SEGMENT_RAM) {
        assert_true(start >= chip->ram.data && end <= stage);
    } else if (segment->kind == ESP_SEGMENT_KEPT_RAM) {
        assert_true(start >= ESP_RTC_RAM && end <= ESP_RTC_RAM + 0x1800);
    }
}

TEST(random_fields_never_reach_the_bootloader) {
    uint32_t seed = 1;
    uint32_t accepted = 0;
    for (uint32_t round = 0; round < 100000; round++) {
        const esp_chip *chip = chips[round % 2];
        const uint32_t edges[] = {0,
                                  SIZE,
                                  chip->ram.size,
                                  chip->ram.data,
                                  chip->ram.code,
                                  chip->settings,
                                  chip->ram.code + chip->ram.size,
                                  ESP_RTC_RAM + 0x1000,
                                  START,
                                  0x80};
        uint32_t fields[3];
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            seed = seed * 1664525 + 1013904223;
            fields[i] = edges[(seed >> 8) % COUNT_OF(edges)] + (seed >> 24) - 0x80;
        }
        if (round < 2) {
            make_mcuboot(chip, 0, 0, 0);
        }
        slot[MCUBOOT_WORD - 1] = slot[MCUBOOT_WORD] = chip->ram.code;
        memcpy(slot + MCUBOOT_WORD + 3, fields, sizeof fields);
        if (parse(chip) == NULL) {
            accepted++;
            expect_harmless(chip, &app.segments[app.count - 1]);
        }
    }
    assert_in_range(accepted, 100, 10000);
}

int main(void) {
    esp32c6 = board_esp_chip(board_named("esp32c6"));
    esp32c3 = board_esp_chip(board_named("esp32c3"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_segment_may_end_where_its_memory_does_and_no_later),
        cmocka_unit_test(a_segment_comes_from_the_signed_payload),
        cmocka_unit_test(a_mapped_segment_keeps_its_place_in_a_page),
        cmocka_unit_test(a_wrong_header_is_refused),
        cmocka_unit_test(random_fields_never_reach_the_bootloader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
