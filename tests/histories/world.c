#include "tests/histories/world.h"

#include <stdio.h>
#include <unistd.h>

history world;
uint64_t sights[SIGHT_COUNT];

static void open_fleet(fleet *self) {
    AUTO_TEXT path = text_format("%s/fleet.db", world.folder);
    if (!fleet_open(self, path, DB_SERVE) || !db_script(self->db, "PRAGMA synchronous = OFF")) {
        fail_msg("%s", error_message());
    }
}

void world_begin(const char *folder, uint64_t seed) {
    world = (history){.random = seed << 32, .clock = 1800000000, .folder = folder, .version = 1};
    world.series = 1 + below(3);
    world.server_has[0] = true;
    sim_seed(seed);
    open_fleet(&world.operator);
    open_fleet(&world.server);
    world.server.clock = world.operator.clock = world.clock;
}

void world_end(void) {
    AUTO_TEXT path = text_format("%s/fleet.db", world.folder);
    for (size_t i = 0; i < world.device_count; i++) {
        nor_free(&world.devices[i].hardware.flash);
    }
    fleet_close(&world.operator);
    fleet_close(&world.server);
    buffer_free(&world.diary);
    assert_int_equal(unlink(path), 0);
}

uint32_t below(uint32_t limit) {
    return nor_random(&world.random) % limit;
}

bool chance(uint32_t percent) {
    return below(100) < percent;
}

void note(const char *format, ...) {
    char line[256];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    if (world.broken == NULL) {
        buffer_printf(&world.diary, "  %s\n", line);
    }
}

const char *title(const signed_file *file) {
    static char text[64];
    if (file == NULL) {
        return "nothing";
    }
    const file_truth *is = &file->is;
    if (is->version == 0) {
        snprintf(text, sizeof text, "bundle %d", is->bundle);
    } else {
        snprintf(text, sizeof text, "%u.0 (counter %u, keys %d, bundle %d)", is->version,
                 is->counter, is->keys, is->bundle);
    }
    return text;
}

void promise(bool holds, const char *words) {
    if (!holds && world.broken == NULL) {
        world.broken = words;
    }
}
