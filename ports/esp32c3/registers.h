/* The addresses of the ESP32-C3's own registers, under the names of its manual. */
#ifndef PQB_ESP32C3_REGISTERS_H
#define PQB_ESP32C3_REGISTERS_H

#include "ports/esp32/hardware.h"

enum {
    SPI1_CTRL = 0x60002008,
    SPI1_CTRL2 = 0x60002010,
    SPI1_USER = 0x60002018,
    SPI0_CTRL = 0x60003008,
    SPI0_CTRL2 = 0x60003010,
    SPI0_USER = 0x60003018,

    RTC_OPTIONS0 = 0x60008000,
    RTC_SLP_TIMER0 = 0x60008004,
    RTC_SLP_TIMER1 = 0x60008008,
    RTC_TIME_UPDATE = 0x6000800C,
    RTC_TIME_LOW0 = 0x60008010,
    RTC_TIME_HIGH0 = 0x60008014,
    RTC_STATE0 = 0x60008018,
    RTC_TIMER1 = 0x6000801C,
    RTC_TIMER5 = 0x6000802C,
    RTC_ANA_CONF = 0x60008034,
    RTC_WAKEUP_STATE = 0x6000803C,
    RTC_INT_ENA = 0x60008040,
    RTC_INT_RAW = 0x60008044,
    RTC_INT_CLR = 0x6000804C,
    RTC_SLP_REJECT_CONF = 0x60008068,
    RTC_CLK_CONF = 0x60008070,
    RTC_SDIO_CONF = 0x60008078,
    RTC_BIAS_CONF = 0x6000807C,
    RTC_CNTL = 0x60008080,
    RTC_DIG_PWC = 0x60008088,
    RTC_DIG_ISO = 0x6000808C,
    RTC_SWD_CONF = 0x600080AC,
    RTC_SWD_WPROTECT = 0x600080B0,
    RTC_STORE4 = 0x600080B8,
    RTC_STORE5 = 0x600080BC,
    RTC_STORE6 = 0x600080C0,
    RTC_STORE7 = 0x600080C4,
    RTC_PAD_HOLD = 0x600080D0,
    RTC_DIG_PAD_HOLD = 0x600080D4,
    RTC_BROWN_OUT = 0x600080D8,
    RTC_FIB_SEL = 0x6000810C,
    RTC_SENSOR_CTRL = 0x6000811C,

    ANA_CONFIG = 0x6000E044,
    ANA_CONFIG2 = 0x6000E048,
    SYSCON_WIFI_RST_EN = 0x60026018,
    SYSCON_PERI_BACKUP_CONFIG = 0x600260B4,
    SYSTEM_PERIP_CLK_EN0 = 0x600C0010,
    SYSTEM_PERIP_RST_EN0 = 0x600C0018,
    SYSTEM_PERIP_RST_EN1 = 0x600C001C,
    SYSTEM_SYSCLK_CONF = 0x600C0058,
    ICACHE_CTRL1 = 0x600C4004,
    MMU_TABLE = 0x600C5000,

    /* Blocks on the analogue bus. */
    ANALOGUE_LOW_POWER = 0x61,
    ANALOGUE_BIAS = 0x6A,
    ANALOGUE_REGULATORS = 0x6D,
};

void pqb_rom_set_cpu_mhz(uint32_t megahertz); /* for its delays */
void pqb_rom_analogue_write(uint32_t block, uint32_t bus, uint32_t number, uint32_t top_bit,
                            uint32_t low_bit, uint32_t value);

/* drivers.c: the chip's revision, as 100 times its first number and its second. */
uint32_t pqb_esp_c3_revision(void);

#endif
