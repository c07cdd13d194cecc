/* What ESP-IDF's own script cannot know. memory.c gives the addresses. */
ASSERT(_heap_start <= pqb_idf_ram_end,
       "pqboot: the code and static data in SRAM reach the bootloader's shared pages")
ASSERT(_rtc_force_slow_end <= pqb_idf_kept_ram_end,
       "pqboot: the RTC data reaches the bootloader's part of RTC RAM")
ASSERT(!DEFINED(esp_wake_deep_sleep),
       "pqboot: the wake stub esp_wake_deep_sleep would never run, as it could take the secret; use CONFIG_PQBOOT_WAKE_SOURCES")
