/* The energy that a chip's budget reckons with, at each speed that its loader may settle on. */
#include "host/energy/profile.h"
#include "host/esp/esp.h"

/* From the ESP32-C6's datasheet: 27 mA at 160 MHz and 19 mA at 80, so about 15 at 40. */
#define SLOW_CLOCK 40e6
#define SLOW_DRAW (15.0 / 27)

bool esp_rates(pqb_energy_rates rates[ESP_SPEED_COUNT]) {
    /* Bytes a second. A line of 32 takes 84 clocks of the flash on four lines and 152 on two, and
     * 43 cycles of the core. The mask ROM reads 16 at a time. */
    static const double read_speeds[ESP_SPEED_COUNT] = {24.3e6, 14.75e6, 3.7e6, 3.0e6};
    energy_profile fast;
    if (!profile_load(NULL, &fast)) {
        return false;
    }
    for (esp_speed speed = 0; speed < ESP_SPEED_COUNT; speed++) {
        energy_profile profile = fast;
        profile.read_speed = read_speeds[speed];
        if (speed >= ESP_SPEED_CACHED) {
            profile.clock = SLOW_CLOCK;
            profile.running *= SLOW_DRAW;
        }
        rates[speed] = profile_rates(&profile);
    }
    return true;
}
