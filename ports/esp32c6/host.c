/* The ESP32-C6 as the pqboot command sees it. */
#include "host/esp/esp.h"

const board esp32c6_board = ESP_BOARD(esp32c6);
