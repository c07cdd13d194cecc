/* What belongs to one kind of board: an ESP32's application formats, and an emulated board's link
 * frames and reports. An input's first byte chooses among them. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "host/base/file.h"
#include "host/base/process.h"
#include "host/cli/output.h"
#include "host/cli/print/boot.h"
#include "host/provision/esp.h"
#include "host/provision/folder.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/support/boards.h"

WRAP(process_run);
WRAP(output_json);

enum {
    MAX_STEPS = 8,
};

static const char *const machines[] = {"qemu-virt", "qemu-sifive-u"};
static span *script;
static energy_profile profile;
static bridge radio;
static int server; /* the far end of the bridge's socket */

/* The bridge gets pairs of local sockets, and no address, so nothing reaches a network. */
static void open_bridge(void) {
    int line[2];
    int air[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, line), 0);
    assert_int_equal(socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, air), 0);
    radio = (bridge){.udp = air[0], .device_end = line[0], .host_end = line[1]};
    server = air[1];
}

static void make_device(const board *target) {
    const char *const names[] = {DEVICE_FLASH, DEVICE_FUSES};
    const uint32_t sizes[] = {target->flash_size, target->qemu.fuses_size};
    AUTO_TEXT folder = in_scratch(target->name);
    assert_true(folder_make(folder) && device_manifest_write(folder, target, target->handoff));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        AUTO_TEXT path = text_format("%s/%s", folder, names[i]);
        assert_true(file_create(path, "", 0, 0600) && truncate(path, sizes[i]) == 0);
    }
}

void fuzz_start(void) {
    assert_true(profile_load(NULL, &profile));
    open_bridge();
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        make_device(board_named(machines[i]));
    }
}

/* Any word, or one near a place where the parser's answer changes. */
static uint32_t take_word(span *input, const esp_chip *chip, uint32_t size) {
    const esp_range ranges[] = {chip->ram, chip->kept_ram, chip->window};
    const uint8_t choice = take_byte(input);
    const esp_range *range = &ranges[choice / 8 % COUNT_OF(ranges)];
    const uint32_t edges[] = {
        0,    range->code,  range->data, range->code + range->size, range->data + range->size,
        size, ESP_PAGE_SIZE};
    return choice % 8 < COUNT_OF(edges)
               ? edges[choice % 8] + (uint32_t)(int16_t)take_number(input, 2)
               : take_number(input, 4);
}

/* A sound header of either format or of none, then the input's words, and then edits. */
static void take_application(span *input, const esp_chip *chip, buffer *payload) {
    const uint8_t form = take_byte(input);
    const uint32_t size = take_number(input, 2) % 2048;
    if (form % 3 == ESP_FORMAT_IDF) {
        const esp_image_header header = {.magic = ESP_IMAGE_MAGIC,
                                         .segment_count = form / 3 % 20,
                                         .entry = take_word(input, chip, size),
                                         .chip_id = chip->id};
        buffer_append(payload, &header, sizeof header);
    } else if (form % 3 == ESP_FORMAT_MCUBOOT) {
        buffer_append(payload, &(uint32_t){ESP_MCUBOOT_MAGIC}, 4);
    }
    for (unsigned count = take_byte(input) % 48; count > 0; count--) {
        buffer_append(payload, &(uint32_t){take_word(input, chip, size)}, 4);
    }
    buffer_extend(payload, 0, size > payload->size ? size - payload->size : 0);
    take_edits(input, payload, (size_t[]){0}, 1);
}

static bool inside(uint64_t start, uint64_t size, uint64_t base, uint64_t room) {
    return start >= base && start + size <= base + room;
}

static void check_application(const esp_app *app, const esp_chip *chip, uint32_t start,
                              size_t size) {
    const esp_range ranges[] = {[ESP_SEGMENT_RAM] = chip->ram,
                                [ESP_SEGMENT_KEPT_RAM] = chip->kept_ram,
                                [ESP_SEGMENT_MAPPED] = chip->window};
    bool has_entry = false;
    assert_in_range(app->count, 1, ESP_MAX_SEGMENTS);
    for (const esp_segment *item = app->segments; item < app->segments + app->count; item++) {
        const esp_range range = ranges[item->kind];
        assert_true(inside(item->offset, item->size, start, size - start));
        assert_true(inside(item->address, item->size, range.data, range.size));
        assert_true(item->kind != ESP_SEGMENT_MAPPED ||
                    item->address % ESP_PAGE_SIZE == item->offset % ESP_PAGE_SIZE);
        has_entry |= inside(app->entry, 2, item->address - range.data + range.code, item->size);
    }
    assert_true(has_entry);
}

/* `sign`, `provision` and the chip must agree. */
static void read_application(span *input) {
    const uint8_t options = take_byte(input);
    const board *target = board_named(options & 1 ? "esp32c3" : "esp32c6");
    const esp_chip chip = board_esp_chip(target);
    const uint32_t start = options & 2 ? PQB_IMAGE_HEADER_SIZE : target->header_size;
    AUTO_BUFFER payload = {0};
    AUTO_BUFFER slot = {0};
    take_application(input, &chip, &payload);
    sign_request request = {.payload = span_of(&payload), .header_size = start};
    const bool placed = explained(esp_place_payload(target, "input", &request, &slot), "input");
    const size_t at =
        payload.size > 0 && payload.data[0] == ESP_IMAGE_MAGIC ? ESP_PAGE_SIZE : start;
    assert_in_range(slot.size - at, payload.size, payload.size + 32); /* an empty RTC section */
    assert_memory_equal(slot.data + at, payload.data, payload.size);

    AUTO_EXACT exact = exact_copy(span_of(&slot));
    const pqb_source source = pqb_source_memory(exact.data, (uint32_t)exact.size);
    esp_app app;
    assert_int_equal(pqb_esp_app_parse(&app, &chip, &source, start) == NULL, placed);
    if (placed) {
        check_application(&app, &chip, start, exact.size);
    }
    const size_t area = 2 * PQB_TLV_HEADER_SIZE;
    container_write_header(slot.data, (pqb_version){0}, start, request.payload.size, area);
    tlv_append_header(&slot, PQB_AREA_PROTECTED, area);
    tlv_append_header(&slot, PQB_TLV_HYBRID, 0);
    buffer_extend(&slot, 0, PQB_IMAGE_TAIL_SIZE);
    const pqb_handoff handoff = options & 4 ? PQB_HANDOFF_MONITOR : PQB_HANDOFF_LOCKED;
    assert_int_equal(explained(esp_check_image(target, "input", span_of(&slot), handoff), "input"),
                     placed && (handoff == PQB_HANDOFF_LOCKED || app.format == ESP_FORMAT_PLAIN));
}

static void append_byte(void *line, uint8_t byte) {
    buffer_append(line, &byte, 1);
}

/* Sends bytes as the device, and gives the last datagram that the server gets. */
static void send_up(span line, buffer *last, uint64_t *total) {
    uint8_t bytes[VIRT_MAX_DATAGRAM];
    assert_int_equal(write(radio.device_end, line.data, line.size), line.size);
    bridge_pump(&radio, 0);
    for (ssize_t size; (size = recv(server, bytes, sizeof bytes, MSG_TRUNC)) >= 0;) {
        assert_in_range(size, 0, sizeof bytes);
        last->size = 0;
        buffer_append(last, bytes, (size_t)size);
        *total += (uint64_t)size;
    }
}

/* Sends a datagram as the server, and gives what the device reads. */
static void send_down(span datagram, buffer *got) {
    uint8_t line[4096];
    virt_frame_reader reader = {0};
    assert_int_equal(send(server, datagram.data, datagram.size, 0), datagram.size);
    bridge_pump(&radio, 0);
    const ssize_t count = read(radio.device_end, line, sizeof line);
    for (ssize_t i = 0; i < count; i++) {
        const uint32_t size = virt_frame_read(&reader, line[i]);
        if (size != 0) {
            assert_int_equal(reader.bytes[0], VIRT_FRAME_DATAGRAM);
            buffer_append(got, reader.bytes + 1, size - 1);
        }
    }
}

/* Whatever came before it, a datagram that fits arrives whole, and a longer one not at all. */
static void cross_link(span *input) {
    radio_traffic traffic = {0};
    for (unsigned step = 0; step < MAX_STEPS && input->size > 0; step++) {
        const uint8_t how = take_byte(input);
        const span bytes = take_bytes(input, take_byte(input));
        AUTO_BUFFER datagram = {0};
        AUTO_BUFFER line = {0};
        AUTO_BUFFER got = {0};
        buffer_extend(&datagram, how & 4 ? SLIP_ESCAPE : 1, how & 8 ? VIRT_MAX_DATAGRAM - 8 : 0);
        buffer_append(&datagram, bytes.data, bytes.size);
        if (how & 1) {
            send_up(span_of(&datagram), &got, &traffic.sent);
            continue;
        }
        const bool fits = datagram.size <= VIRT_MAX_DATAGRAM;
        if (how & 2) {
            send_down(span_of(&datagram), &got);
            assert_true(fits || got.size == 0);
            traffic.received += got.size;
        } else {
            virt_frame_write(VIRT_FRAME_DATAGRAM, datagram.data, (uint32_t)datagram.size,
                             append_byte, &line);
            send_up(span_of(&line), &got, &traffic.sent);
        }
        assert_true(!fits || got.size == datagram.size);
        assert_true(!fits || got.size == 0 || memcmp(got.data, datagram.data, got.size) == 0);
    }
    const radio_traffic counted = bridge_end_reset(&radio);
    assert_true(counted.sent == traffic.sent && counted.received == traffic.received);
}

static const char *running_folder;

/* Stands in for QEMU: it leaves the input's report and ending, and prints the rest. */
bool __wrap_process_run(const process_request *request, process_result *result) {
    const board *target = board_named(strrchr(running_folder, '/') + 1);
    const uint32_t start = target->ram.start;
    AUTO_TEXT path = text_format("%s/" DEVICE_RAM, running_folder);
    const uint8_t how = take_byte(script);
    const uint8_t ending = take_byte(script);
    harness_report report = {.outcome = how % 4, .instructions = how & 4 ? 2000000 : 0};
    take_patches(script, &report, sizeof report);
    const int ram = open(path, O_WRONLY);
    const off_t place = target->ram.hidden - start + (off_t)offsetof(harness_hidden, report);
    assert_int_equal(pwrite(ram, &report, sizeof report, place), sizeof report);
    harness_fault_notes notes = {0};
    take_patches(script, &notes, sizeof notes);
    const off_t last = target->ram.shared - start + PQB_SHARED_SIZE - (off_t)sizeof notes;
    assert_int_equal(pwrite(ram, &notes, sizeof notes, last), sizeof notes);
    assert_int_equal(
        pwrite(ram, &ending, 1, target->qemu.ending != 0 ? target->qemu.ending - start : 0), 1);
    close(ram);
    buffer_append(request->errors, script->data, script->size);
    *result = (process_result){.status = how & 8 ? 0 : ending, .timed_out = how >= 0xF0};
    return true;
}

static json_t *described;

void __wrap_output_json(json_t *object) {
    described = object;
}

static void read_report(span *input) {
    static const char *const keys[] = {"cause",        "booted",      "version",      "admission",
                                       "mode",         "threat",      "instructions", "reason",
                                       "estimated_mj", "estimated_ms"};
    AUTO_TEXT folder = in_scratch(machines[take_byte(input) % COUNT_OF(machines)]);
    const device_conditions conditions = {.inputs = {.cause = PQB_CAUSE_SOFTWARE}};
    device_boot boot;
    script = input;
    running_folder = folder;
    if (!explained(device_reset(folder, &conditions, &boot), folder)) {
        return;
    }
    assert_true(boot.ending != DEVICE_REFUSED || !boot.booted);
    print_boot(&conditions, &boot, &profile);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *value = json_object_get(described, keys[i]);
        assert_true(value != NULL && json_number_value(value) >= 0);
    }
    assert_int_equal(json_is_string(json_object_get(described, "version")), boot.booted);
    json_decref(described);
}

void fuzz_one(span *input) {
    static void (*const readers[])(span *) = {read_application, cross_link, read_report};
    readers[take_byte(input) % COUNT_OF(readers)](input);
}
