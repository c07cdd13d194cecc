/* The ESP32-C3 as the pqboot command sees it. */
#include "host/provision/esp/esp.h"
#include "ports/esp32c3/map.h"

/* The areas that the map of revision 0 does not have. */
static const uint32_t later_areas[] = {ESP_RESET_STATE, ESP_USB, 0};

const board esp32c3_board = ESP_BOARD(esp32c3, later_areas);
