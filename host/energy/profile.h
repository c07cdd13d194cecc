/* A board's energy profile, which turns exact counts into estimates of time and energy. */
#ifndef PQB_HOST_ENERGY_PROFILE_H
#define PQB_HOST_ENERGY_PROFILE_H

#include <stdbool.h>

#include "core/meter.h"
#include "pqboot/types.h"

#define PROFILE_DEFAULT "esp32c6-software"
#define PROFILE_WITH_ENGINE "esp32c6"
#define PROFILE_SHIPPED PROFILE_DEFAULT " or " PROFILE_WITH_ENGINE

/* The entry for a command's table of options. */
#define PROFILE_OPTION                                                                             \
    {                                                                                              \
        .name = "profile", .values = "NAME|FILE",                                                  \
        .help =                                                                                    \
            "the energy profile: " PROFILE_DEFAULT " (default), " PROFILE_WITH_ENGINE " or a file" \
    }

typedef struct {
    double cycles_per_byte; /* of SHA-256; 0 if there is no engine */
    double hashing;
} hash_engine;

/* Cycles for each instruction of a kind of work, with no wait for the flash. */
typedef struct {
    double sha2;
    double poly1305;
    double ed25519;
    double mldsa;
} work_cycles;

/* In volts, hertz, seconds, bytes a second and watts. The draws of the flash and the engine are on
 * top of `running`; the others are those of the whole board. */
typedef struct {
    const char *name; /* as it was given to profile_load */
    double supply;
    double clock;
    double cycles_per_instruction; /* of any other work */
    work_cycles cycles;
    double running;
    double read_speed;
    double reading;
    double boot_code;  /* bytes of its own code that every boot fetches */
    double check_code; /* and more, for each kind of signature that it verifies */
    double program_speed;
    double programming;
    double erase_time;
    double erasing;
    hash_engine engine;
    double radio_speed;
    double transmitting;
    double receiving;
    double sleeping;
} energy_profile;

typedef struct {
    double seconds;
    double millijoules;
} energy_estimate;

/* The bytes of datagrams, without the headers of the layers under CoAP. */
typedef struct {
    uint64_t sent;
    uint64_t received;
} radio_traffic;

/* Loads a shipped profile by name, or a file; NULL means the default. The name must last as long as
 * the profile. */
bool profile_load(const char *name_or_path, energy_profile *profile);

/* What the board tells the bootloader, for its budget. The bootloader knows of no hash engine,
 * and prices every instruction as one of SHA-2. */
pqb_energy_rates profile_rates(const energy_profile *profile);

/* One boot: its instructions from reset to hand-off, and the flash work in its meter. A hash engine
 * takes over the SHA-256 share of the image's instructions. With no instructions, this is the cost
 * of the flash work alone. */
energy_estimate profile_estimate(const energy_profile *profile, uint64_t instructions,
                                 const pqb_meter *meter);

/* The time that the bytes are on the air. Listening for them is not counted. */
energy_estimate profile_estimate_radio(const energy_profile *profile, radio_traffic traffic);

#endif
