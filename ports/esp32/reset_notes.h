/* What a reset leaves in pqb_esp_reset_note for the next boot. Assembly reads this file too. */
#ifndef PQB_PORTS_ESP32_RESET_NOTES_H
#define PQB_PORTS_ESP32_RESET_NOTES_H

#define ESP_NOTE_FAULT 0x46425150 /* "PQBF" */
#define ESP_NOTE_SLEEP 0x53425150 /* "PQBS" */
#define ESP_NOTE_POWER                                                                             \
    0x50425150 /* "PQBP": the supply is failing, so this counts as a power cut                     \
                */

#endif
