idf_component_register(SRCS sensor.c
    PRIV_REQUIRES esp_event esp_netif nvs_flash pqboot protocol_examples_common)
