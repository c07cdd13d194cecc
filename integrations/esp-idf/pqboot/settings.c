/* The settings that an application needs under pqboot. They are checked here, and not when CMake
 * runs, so that menuconfig still opens to mend them. */
#include "sdkconfig.h"

#if !CONFIG_APP_BUILD_TYPE_APP_2NDBOOT
#error "pqboot needs CONFIG_APP_BUILD_TYPE_APP_2NDBOOT=y: the bootloader maps the application"
#endif
#if CONFIG_ESPTOOLPY_FLASHSIZE_1MB || CONFIG_ESPTOOLPY_FLASHSIZE_2MB
#error "pqboot needs CONFIG_ESPTOOLPY_FLASHSIZE_4MB=y, or more: the slots lie beyond 2 MB"
#endif
#if CONFIG_MMU_PAGE_SIZE != 0x10000
#error "pqboot needs CONFIG_MMU_PAGE_SIZE=0x10000, which a flash size of 4 MB or more gives"
#endif
#if !CONFIG_PARTITION_TABLE_CUSTOM
#error "pqboot needs CONFIG_PARTITION_TABLE_CUSTOM=y: start from the example's partitions.csv"
#endif
#if CONFIG_BOOTLOADER_REGION_PROTECTION_ENABLE
#error "pqboot needs CONFIG_BOOTLOADER_REGION_PROTECTION_ENABLE=n: the PMP is locked already"
#endif
#if CONFIG_PM_POWER_DOWN_CPU_IN_LIGHT_SLEEP
#error "pqboot needs CONFIG_PM_POWER_DOWN_CPU_IN_LIGHT_SLEEP=n: the core would lose its PMP"
#endif
#if CONFIG_PM_POWER_DOWN_PERIPHERAL_IN_LIGHT_SLEEP
#error "pqboot needs CONFIG_PM_POWER_DOWN_PERIPHERAL_IN_LIGHT_SLEEP=n: the APM would be lost"
#endif
#if CONFIG_ESP_SYSTEM_PANIC_PRINT_HALT || CONFIG_ESP_SYSTEM_PANIC_GDBSTUB
#error "pqboot needs CONFIG_ESP_SYSTEM_PANIC_PRINT_REBOOT=y: a halted update is never reverted"
#endif
#if CONFIG_SECURE_SIGNED_APPS
#error "pqboot needs CONFIG_SECURE_BOOT=n and CONFIG_SECURE_SIGNED_APPS_NO_SECURE_BOOT=n: it signs"
#endif
#if CONFIG_SECURE_FLASH_ENC_ENABLED
#error "pqboot needs CONFIG_SECURE_FLASH_ENC_ENABLED=n: the bootloader reads plain flash"
#endif
#if CONFIG_SECURE_ENABLE_TEE
#error "pqboot needs CONFIG_SECURE_ENABLE_TEE=n: it starts no ESP-TEE"
#endif
#if CONFIG_BOOTLOADER_APP_ROLLBACK_ENABLE
#error "pqboot needs CONFIG_BOOTLOADER_APP_ROLLBACK_ENABLE=n: call pqb_app_confirm() instead"
#endif
#if CONFIG_NVS_ENCRYPTION
#error "pqboot needs CONFIG_NVS_ENCRYPTION=n: it hides HMAC, and has no flash encryption"
#endif
#if CONFIG_ULP_COPROC_ENABLED
#error "pqboot needs CONFIG_ULP_COPROC_ENABLED=n: every boot stops the LP core"
#endif

#if CONFIG_IDF_TARGET_ESP32C6
/* These save the modem's registers with REGDMA, which is locked since it can write any register. */
#if CONFIG_ESP_PHY_MAC_BB_PD
#error "pqboot needs CONFIG_ESP_PHY_MAC_BB_PD=n: REGDMA is locked"
#endif
#if CONFIG_ESP_WIFI_ENHANCED_LIGHT_SLEEP
#error "pqboot needs CONFIG_ESP_WIFI_ENHANCED_LIGHT_SLEEP=n: REGDMA is locked"
#endif
#if CONFIG_BT_ENABLED && CONFIG_FREERTOS_USE_TICKLESS_IDLE
#error "pqboot needs CONFIG_FREERTOS_USE_TICKLESS_IDLE=n with Bluetooth: REGDMA is locked"
#endif
#if CONFIG_IEEE802154_ENABLED && CONFIG_PM_ENABLE
#error "pqboot needs CONFIG_PM_ENABLE=n or CONFIG_IEEE802154_ENABLED=n: REGDMA is locked"
#endif

/* ESP-IDF keeps the time just below this reserve, and the last 32 bytes are locked. */
#if !CONFIG_BOOTLOADER_CUSTOM_RESERVE_RTC
#error "pqboot needs CONFIG_BOOTLOADER_CUSTOM_RESERVE_RTC=y: the end of LP RAM is locked"
#elif CONFIG_BOOTLOADER_CUSTOM_RESERVE_RTC_SIZE < 0x10
#error "pqboot needs CONFIG_BOOTLOADER_CUSTOM_RESERVE_RTC_SIZE=0x10: the end of LP RAM is locked"
#endif
#endif
#if CONFIG_BOOTLOADER_CUSTOM_RESERVE_RTC && CONFIG_BOOTLOADER_CUSTOM_RESERVE_RTC_SIZE > 0x300
#error "pqboot needs CONFIG_BOOTLOADER_CUSTOM_RESERVE_RTC_SIZE=0x300 or less: its RAM lies below"
#endif

typedef int pqb_idf_settings_checked;
