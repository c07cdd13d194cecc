/* The ESP32-C3 as the pqboot command sees it. */
#include "host/esp/esp.h"

const board esp32c3_board = ESP_BOARD(esp32c3);
