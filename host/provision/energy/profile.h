/* A board's energy profile, which turns exact counts into estimates of time and energy. */
#ifndef PQB_HOST_PROVISION_ENERGY_PROFILE_H
#define PQB_HOST_PROVISION_ENERGY_PROFILE_H

#include <stdbool.h>

#include "pqboot/port/meter.h"
#include "pqboot/types.h"

/* The emulated boards hash in software and run from flash. A product is the ESP32-C6's port. */
#define PROFILE_SOFTWARE "esp32c6-software"
#define PROFILE_PORT "esp32c6"
#define PROFILE_SHIPPED PROFILE_SOFTWARE " or " PROFILE_PORT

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

/* What a port does beyond the emulated board's boot. All 0 if it does nothing more. */
typedef struct {
    double start_up;    /* seconds at the ROM's clock, before the port has raised it */
    double loader;      /* bytes of the bootloader that are copied to RAM and hashed */
    double wake_loader; /* those for a wake into a wake program */
    double wake_time;   /* seconds that such a wake waits for registers and the battery's sensor */
    /* The core's cycles for each byte: */
    double copy_cycles;   /* that is read from flash into RAM */
    double loader_cycles; /* that the loader hashes, while it reads the next */
    double driver_cycles; /* of an image that goes through the engine, beside the engine's own */
    double seal_cycles;   /* of a prepared key, whose seal is checked before its use */
} port_costs;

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
    double wake_code;  /* those that a wake into a wake program fetches; 0 for as many */
    double check_code; /* and more, for each kind of signature that it verifies */
    double program_speed;
    double programming;
    double erase_time;     /* of a sector of 4 KiB */
    double erase_32k_time; /* of a block; 0 if it takes as long as its sectors */
    double erase_64k_time;
    double erasing;
    hash_engine engine;
    port_costs port;
    double rom_time;    /* from a wake to the port's first instruction */
    double rom_running; /* the draw at the ROM's clock */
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

/* Loads a shipped profile by name, or a file; NULL means PROFILE_SOFTWARE. The name must last as
 * long as the profile. */
bool profile_load(const char *name_or_path, energy_profile *profile);

/* What an emulated board tells the bootloader, for its budget. That knows of no hash engine or
 * loader, and prices every instruction as one of SHA-2. */
pqb_energy_rates profile_rates(const energy_profile *profile);

/* One boot: its instructions from reset to hand-off, and the flash work in its meter. A hash engine
 * takes over the SHA-256 share of the image's instructions. With no instructions, this is the cost
 * of the flash work alone. */
energy_estimate profile_estimate(const energy_profile *profile, uint64_t instructions,
                                 const pqb_meter *meter);

/* The part of that which is the same in every mode: the port's start-up and its loader. */
energy_estimate profile_estimate_loader(const energy_profile *profile);

/* A wake into a wake program, up to its hand-off. */
energy_estimate profile_estimate_wake(const energy_profile *profile, uint64_t instructions,
                                      uint32_t flash_read);

/* The mask ROM's share of a wake, which no other estimate includes. */
energy_estimate profile_estimate_rom(const energy_profile *profile);

/* The time that the bytes are on the air. Listening for them is not counted. */
energy_estimate profile_estimate_radio(const energy_profile *profile, radio_traffic traffic);

#endif
