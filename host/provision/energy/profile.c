/* Profiles as INI files. */
#include "host/provision/energy/profile.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>

#include "host/base/file.h"
#include "host/base/ini_file.h"
#include "host/provision/energy/units.h"

enum {
    FORMAT = 1,
    MAX_LAYERS = 3, /* a user's file, esp32c6, and esp32c6-software */
};

static const number_unit volts[] = {{"mV", 1e-3}, {"V", 1}, {NULL, 0}};
static const number_unit hertz[] = {{"Hz", 1}, {"kHz", 1e3}, {"MHz", 1e6}, {"GHz", 1e9}, {NULL, 0}};
static const number_unit speeds[] = {{"B/s", 1},    {"kB/s", 1e3},      {"KiB/s", 1 << 10},
                                     {"MB/s", 1e6}, {"MiB/s", 1 << 20}, {NULL, 0}};

static const number_unit bytes[] = {{"B", 1}, {"kB", 1e3}, {"KiB", 1 << 10}, {NULL, 0}};

static const number_kind amount = {"a size of up to 1000 kB, with its unit", 0, 1e6, false, bytes};
static const number_kind voltage = {"a voltage from 0.5 to 48 V, with its unit", 0.5, 48, false,
                                    volts};
static const number_kind frequency = {"a frequency from 100 kHz to 5 GHz, with its unit", 1e5, 5e9,
                                      false, hertz};
static const number_kind ratio = {"a number of cycles from 0.05 to 40", 0.05, 40, false, NULL};
static const number_kind byte_cycles = {"a number of cycles from 0 to 1000", 0, 1000, false, NULL};
static const number_kind speed = {"a speed from 1 kB/s to 1000 MB/s, with its unit", 1e3, 1e9,
                                  false, speeds};
static const number_kind air_speed = {"a speed from 10 B/s to 1000 MB/s, with its unit", 10, 1e9,
                                      false, speeds};
static const number_kind duration = {"a time of up to 10 s, with its unit", 0, 10, false,
                                     time_units};

typedef struct {
    const char *section;
    const char *key;
    size_t offset;
    const number_kind *kind; /* NULL for a draw */
} setting;

#define FIELD(name) offsetof(energy_profile, name)
/* The supply comes first, since it turns each current into a power. */
static const setting settings[] = {
    {"profile", "supply", FIELD(supply), &voltage},
    {"core", "clock", FIELD(clock), &frequency},
    {"core", "cycles_per_instruction", FIELD(cycles_per_instruction), &ratio},
    {"core", "running", FIELD(running), NULL},
    {"cycles", "sha2", FIELD(cycles.sha2), &ratio},
    {"cycles", "poly1305", FIELD(cycles.poly1305), &ratio},
    {"cycles", "ed25519", FIELD(cycles.ed25519), &ratio},
    {"cycles", "mldsa", FIELD(cycles.mldsa), &ratio},
    {"flash", "boot_code", FIELD(boot_code), &amount},
    {"flash", "wake_code", FIELD(wake_code), &amount},
    {"flash", "check_code", FIELD(check_code), &amount},
    {"flash", "read_speed", FIELD(read_speed), &speed},
    {"flash", "reading", FIELD(reading), NULL},
    {"flash", "program_speed", FIELD(program_speed), &speed},
    {"flash", "programming", FIELD(programming), NULL},
    {"flash", "erase_time", FIELD(erase_time), &duration},
    {"flash", "erase_32k_time", FIELD(erase_32k_time), &duration},
    {"flash", "erase_64k_time", FIELD(erase_64k_time), &duration},
    {"flash", "erasing", FIELD(erasing), NULL},
    {"hash_engine", "cycles_per_byte", FIELD(engine.cycles_per_byte), &ratio},
    {"hash_engine", "hashing", FIELD(engine.hashing), NULL},
    {"port", "start_up", FIELD(port.start_up), &duration},
    {"port", "loader", FIELD(port.loader), &amount},
    {"port", "wake_loader", FIELD(port.wake_loader), &amount},
    {"port", "wake_time", FIELD(port.wake_time), &duration},
    {"port", "copy_cycles", FIELD(port.copy_cycles), &byte_cycles},
    {"port", "loader_cycles", FIELD(port.loader_cycles), &byte_cycles},
    {"port", "driver_cycles", FIELD(port.driver_cycles), &byte_cycles},
    {"port", "seal_cycles", FIELD(port.seal_cycles), &byte_cycles},
    {"rom", "time", FIELD(rom_time), &duration},
    {"rom", "running", FIELD(rom_running), NULL},
    {"radio", "speed", FIELD(radio_speed), &air_speed},
    {"radio", "transmitting", FIELD(transmitting), NULL},
    {"radio", "receiving", FIELD(receiving), NULL},
    {"sleep", "sleeping", FIELD(sleeping), NULL},
};
static const setting *const settings_end = settings + sizeof settings / sizeof settings[0];

/* A file, then the shipped profiles on which it is based. */
typedef struct {
    char *paths[MAX_LAYERS];
    ini_file files[MAX_LAYERS];
} layers;

static void layers_free(layers *self) {
    for (size_t i = 0; i < MAX_LAYERS; i++) {
        ini_free(&self->files[i]);
        text_free(&self->paths[i]);
    }
}

static const ini_entry *layers_find(const layers *self, const char *section, const char *key) {
    const ini_entry *entry = NULL;
    for (size_t i = 0; i < MAX_LAYERS && entry == NULL; i++) {
        entry = ini_find(&self->files[i], section, key);
    }
    return entry;
}

/* A file's one figure for every instruction also replaces those that its base has for each kind. */
static const ini_entry *layers_find_cycles(const layers *self, const char *kind) {
    const ini_entry *entry = NULL;
    for (size_t i = 0; i < MAX_LAYERS && entry == NULL; i++) {
        entry = ini_find(&self->files[i], "cycles", kind);
        entry = entry != NULL ? entry : ini_find(&self->files[i], "core", "cycles_per_instruction");
    }
    return entry;
}

static char *shipped_path(const char *name) {
    if (strcasecmp(name, PROFILE_SOFTWARE) == 0) {
        return file_shipped("profiles/" PROFILE_SOFTWARE ".ini");
    }
    return strcasecmp(name, PROFILE_PORT) == 0 ? file_shipped("profiles/" PROFILE_PORT ".ini")
                                               : NULL;
}

static bool check_known(const ini_entry *entry) {
    const bool in_profile = strcmp(entry->section, "profile") == 0;
    if (in_profile && (strcmp(entry->key, "format") == 0 || strcmp(entry->key, "base") == 0)) {
        return true;
    }
    AUTO_BUFFER keys = {0};
    for (const setting *known = settings; known < settings_end; known++) {
        if (strcmp(known->section, entry->section) == 0) {
            if (strcmp(known->key, entry->key) == 0) {
                return true;
            }
            buffer_printf(&keys, "%s%s", keys.size > 0 ? ", " : "", known->key);
        }
    }
    if (keys.size == 0) {
        return INI_FAIL(entry,
                        "'%s' is not under [profile], [core], [cycles], [flash], [hash_engine], "
                        "[port], [rom], [radio] or [sleep]",
                        entry->key);
    }
    return INI_FAIL(entry, "unknown key '%s' in [%s], which takes %s%s", entry->key, entry->section,
                    in_profile ? "format, base, " : "", (const char *)keys.data);
}

static bool read_layers(layers *self) {
    for (size_t i = 0;; i++) {
        ini_file *file = &self->files[i];
        if (!ini_read(self->paths[i], file) || !ini_check_format(file, "profile", FORMAT)) {
            return false;
        }
        for (size_t entry = 0; entry < file->count; entry++) {
            if (!check_known(&file->entries[entry])) {
                return false;
            }
        }
        const ini_entry *base = ini_find(file, "profile", "base");
        if (base == NULL) {
            return true;
        }
        if (i + 1 == MAX_LAYERS) {
            return INI_FAIL(base, "too many profiles are based on one another");
        }
        self->paths[i + 1] = shipped_path(base->value);
        if (self->paths[i + 1] == NULL) {
            return INI_FAIL(base, "the base '%s' is not " PROFILE_SHIPPED, base->value);
        }
    }
}

static bool read_draw(const ini_entry *entry, double supply, bool may_be_zero, double *watts) {
    const number_unit units[] = {
        {"nA", 1e-9 * supply},
        {"uA", 1e-6 * supply},
        {"mA", 1e-3 * supply},
        {"A", supply},
        {"nW", 1e-9},
        {"uW", 1e-6},
        {"mW", 1e-3},
        {"W", 1},
        {NULL, 0},
    };
    const number_kind kind = {may_be_zero
                                  ? "a current or power of up to 10 W, with its unit, as in 27 mA"
                                  : "a current or power from 1 uW to 10 W, with its unit",
                              may_be_zero ? 0 : 1e-6, 10, false, units};
    return ini_number(entry, &kind, watts);
}

static bool read_setting(const layers *files, const setting *wanted, energy_profile *profile) {
    double *field = (double *)((char *)profile + wanted->offset);
    const ini_entry *entry = strcmp(wanted->section, "cycles") == 0
                                 ? layers_find_cycles(files, wanted->key)
                                 : layers_find(files, wanted->section, wanted->key);
    if (entry != NULL) {
        return wanted->kind != NULL
                   ? ini_number(entry, wanted->kind, field)
                   : read_draw(entry, profile->supply, field != &profile->running, field);
    }
    const bool has_engine = layers_find(files, "hash_engine", "cycles_per_byte") != NULL ||
                            layers_find(files, "hash_engine", "hashing") != NULL;
    return wanted->kind == &amount || field == &profile->erase_32k_time ||
           field == &profile->erase_64k_time || strcmp(wanted->section, "port") == 0 ||
           strcmp(wanted->section, "rom") == 0 ||
           (!has_engine && strcmp(wanted->section, "hash_engine") == 0) ||
           FAIL(ERROR_INPUT,
                "%s: [%s] needs '%s'; give it, or name a base that has it, as in 'base "
                "= " PROFILE_PORT "' under [profile]",
                files->paths[0], wanted->section, wanted->key);
}

bool profile_load(const char *name_or_path, energy_profile *profile) {
    const char *name = name_or_path != NULL ? name_or_path : PROFILE_SOFTWARE;
    __attribute__((cleanup(layers_free))) layers files = {.paths = {shipped_path(name)}};
    if (files.paths[0] == NULL) {
        if (!file_exists(name)) {
            return FAIL(ERROR_INPUT,
                        "%s: no such file, and not a shipped profile (" PROFILE_SHIPPED ")", name);
        }
        files.paths[0] = text_format("%s", name);
    }
    *profile = (energy_profile){.name = name};
    bool done = read_layers(&files);
    for (const setting *wanted = settings; done && wanted < settings_end; wanted++) {
        done = read_setting(&files, wanted, profile);
    }
    if (profile->rom_running == 0) {
        profile->rom_running = profile->running;
    }
    return done;
}
