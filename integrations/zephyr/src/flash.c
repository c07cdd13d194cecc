/* Zephyr's flash driver over pqboot/app_flash.h. */
#define DT_DRV_COMPAT pqboot_flash

#include <zephyr/drivers/flash.h>
#include <zephyr/kernel.h>
#include <zephyr/logging/log.h>
#include <zephyr/logging/log_ctrl.h>

#include "pqboot/app_flash.h"
#include "pqboot_rtos.h"

LOG_MODULE_REGISTER(pqboot, CONFIG_FLASH_LOG_LEVEL);

#define PRIMARY DT_NODELABEL(slot0_partition)
#define SECONDARY DT_NODELABEL(slot1_partition)
#define CHIP DT_GPARENT(PRIMARY)
#define SECTOR_SIZE DT_PROP(CHIP, erase_block_size)

static K_MUTEX_DEFINE(lock);

static const struct flash_parameters parameters = {
    .write_block_size = DT_PROP(CHIP, write_block_size), .erase_value = 0xFF};

/* off_t may be wider than an offset of the library's. */
static bool is_on_chip(off_t offset) {
    return offset >= 0 && offset <= DT_REG_SIZE(CHIP);
}

static int read_flash(const struct device *device, off_t offset, void *out, size_t size) {
    if (!is_on_chip(offset)) {
        return -EINVAL;
    }
    k_mutex_lock(&lock, K_FOREVER);
    const pqb_err result = pqb_app_flash_read(offset, out, size);
    k_mutex_unlock(&lock);
    return pqb_rtos_errno(result);
}

static void announce_restart(void) {
    LOG_WRN("restarting to unlock the secondary slot");
    LOG_PANIC();
}

static int write_flash(const struct device *device, off_t offset, const void *data, size_t size) {
    if (!is_on_chip(offset)) {
        return -EINVAL;
    }
    k_mutex_lock(&lock, K_FOREVER);
    const pqb_err result = pqb_rtos_flash_write(
        offset, data, size, IS_ENABLED(CONFIG_PQBOOT_RESTART_TO_STAGE) ? announce_restart : NULL);
    k_mutex_unlock(&lock);
    return pqb_rtos_errno(result);
}

static int erase_flash(const struct device *device, off_t offset, size_t size) {
    if (!is_on_chip(offset)) {
        return -EINVAL;
    }
    k_mutex_lock(&lock, K_FOREVER);
    const pqb_err result = pqb_app_flash_erase(offset, size);
    k_mutex_unlock(&lock);
    return pqb_rtos_errno(result);
}

static const struct flash_parameters *get_parameters(const struct device *device) {
    return &parameters;
}

#ifdef CONFIG_FLASH_PAGE_LAYOUT
static void get_pages(const struct device *device, const struct flash_pages_layout **layout,
                      size_t *count) {
    static const struct flash_pages_layout pages = {.pages_count = DT_REG_SIZE(CHIP) / SECTOR_SIZE,
                                                    .pages_size = SECTOR_SIZE};
    *layout = &pages;
    *count = 1;
}
#endif

/* A device with another layout would get its marks in the wrong places, and install nothing. */
static int check_layout(const struct device *device) {
    const pqb_layout *layout = pqb_app_flash_layout();
    if (layout->primary.offset != DT_REG_ADDR(PRIMARY) ||
        layout->secondary.offset != DT_REG_ADDR(SECONDARY) ||
        layout->secondary.size != DT_REG_SIZE(SECONDARY) || layout->sector_size != SECTOR_SIZE ||
        layout->erased != parameters.erase_value ||
        layout->write_unit != parameters.write_block_size) {
        LOG_ERR("the devicetree's flash is not that of this device's layout");
        return -ENODEV;
    }
    return 0;
}

static const struct flash_driver_api api = {
    .read = read_flash,
    .write = write_flash,
    .erase = erase_flash,
    .get_parameters = get_parameters,
#ifdef CONFIG_FLASH_PAGE_LAYOUT
    .page_layout = get_pages,
#endif
};

DEVICE_DT_INST_DEFINE(0, check_layout, NULL, NULL, NULL, POST_KERNEL, CONFIG_FLASH_INIT_PRIORITY,
                      &api);
