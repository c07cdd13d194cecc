/* The ESP32-C6 as the pqboot command sees it. */
#include "host/provision/esp/esp.h"
#include "ports/esp32c6/map.h"

/* The areas that the map of revision 0 does not have. */
static const uint32_t later_areas[] = {ESP_WAKE_DIGEST, ESP_USB, ESP_REGDMA, ESP_KEPT_RAM_ALIAS, 0};

const board esp32c6_board = ESP_BOARD(esp32c6, later_areas);
