/* The chip that ESP-IDF builds for, as pqboot's port maps it. */
#ifndef PQB_IDF_CHIP_H
#define PQB_IDF_CHIP_H

#include "pqboot/mailbox.h"
#include "sdkconfig.h"

#if CONFIG_IDF_TARGET_ESP32C3
#include "ports/esp32c3/map.h"
/* Where the application's static data ends at the latest, in SRAM and in RTC RAM. */
#define PQB_IDF_RAM_END ESP_SHARED
#define PQB_IDF_KEPT_RAM_END ESP_APP_STATE_COPY
#else
#include "ports/esp32c6/map.h"
#define PQB_IDF_RAM_END ESP_ROM_RAM
#define PQB_IDF_KEPT_RAM_END ESP_SHARED
#endif

#define PQB_IDF_SHARED ((pqb_shared *)ESP_SHARED)

#endif
