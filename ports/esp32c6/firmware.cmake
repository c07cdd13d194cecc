pqb_esp32_board(esp32c6 rv32imac)
