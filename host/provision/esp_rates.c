/* The energy that a chip's budget reckons with, at each speed that its loader may settle on. */
#include "host/provision/energy/profile.h"
#include "host/provision/esp.h"

#define CRYSTAL_HERTZ 40e6

bool esp_rates(pqb_energy_rates rates[ESP_SPEED_COUNT]) {
    energy_profile fastest;
    if (!profile_load(PROFILE_PORT, &fastest)) {
        return false;
    }
    /* Bytes a second. On two lines, 32 bytes take 152 clocks of the flash, at 80 MHz or at 20, and
     * 43 cycles of the core. The mask ROM reads 16 at a time. */
    const double read_speeds[ESP_SPEED_COUNT] = {fastest.read_speed, 14.75e6, 3.7e6, 2.5e6};
    for (esp_speed speed = 0; speed < ESP_SPEED_COUNT; speed++) {
        energy_profile profile = fastest;
        profile.read_speed = read_speeds[speed];
        if (speed >= ESP_SPEED_CACHED) {
            profile.clock = CRYSTAL_HERTZ;
            profile.running = fastest.rom_running;
        }
        rates[speed] = profile_rates(&profile);
    }
    return true;
}
