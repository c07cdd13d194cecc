/* The ESP32-C6's access permission managers and its TEE controller. The paths are those of
 * ESP-TEE's esp_tee_apm_prot_cfg.c, which also tells that an access in TEE mode needs a region too.
 */
#include "tests/esp32/esp32c6.h"
#include "tests/esp32/model.h"

enum {
    TEE_MODE = 0,
    REE0 = 1,
    REE2 = 3,
    REGDMA_NUMBER = 2,
    REGION_START = 4,
    REGION_END = 8,
    REGION_RIGHTS = 12,
    REGION_SIZE = 12,
    PATHS_FILTERED = 0xC4,
    CPU_PERIPHERALS = 0x600C0000,
};

typedef struct {
    uint32_t controller, number;
} apm_path;

static uint32_t regions_of(uint32_t controller) {
    return controller == HP_APM ? 16 : 4;
}

static void reset_controller(uint32_t controller, uint32_t paths) {
    REGISTER(controller) = 1;
    REGISTER(controller + PATHS_FILTERED) = BIT(paths) - 1;
    for (uint32_t i = 0; i < regions_of(controller); i++) {
        REGISTER(controller + i * REGION_SIZE + REGION_END) = UINT32_MAX;
    }
}

void apm_reset(power_domain deepest) {
    if (deepest >= DOMAIN_DIGITAL) {
        reset_controller(HP_APM, 4);
        reset_controller(LP_APM0, 1);
        for (uint32_t master = 1; master < 32; master++) {
            REGISTER(TEE + 4 * master) = master == REGDMA_NUMBER ? TEE_MODE : REE2;
        }
    }
    if (deepest == DOMAIN_ALWAYS_ON) {
        reset_controller(LP_APM, 2);
        REGISTER(LP_TEE) = REE2;
    }
}

static apm_path path_to(uint32_t address, uint32_t master) {
    if (address >= model.chip->kept_ram_alias) {
        return (apm_path){LP_APM, 0};
    }
    if (address >= CPU_PERIPHERALS) {
        return (apm_path){HP_APM, 0};
    }
    if (address >= PMU) {
        return (apm_path){LP_APM, 1};
    }
    if (address >= REGISTERS) {
        return (apm_path){HP_APM, 3};
    }
    if (address >= KEPT_RAM) {
        return (apm_path){LP_APM0, 0};
    }
    return (apm_path){HP_APM, master == LP_CORE_NUMBER ? 2 : 1};
}

static bool allows(uint32_t master, uint32_t mode, uint32_t address, uint32_t access) {
    const apm_path path = path_to(address, master);
    const uint32_t wanted = access == MAY_READ ? 4 : access == MAY_WRITE ? 2 : 1;
    bool allowed = (REGISTER(path.controller + PATHS_FILTERED) & BIT(path.number)) == 0;
    for (uint32_t i = 0; i < regions_of(path.controller) && !allowed; i++) {
        const uint32_t region = path.controller + i * REGION_SIZE;
        allowed = (REGISTER(path.controller) & BIT(i)) != 0 &&
                  address >= REGISTER(region + REGION_START) &&
                  (address & ~3U) <= REGISTER(region + REGION_END) &&
                  (mode == TEE_MODE ||
                   (REGISTER(region + REGION_RIGHTS) >> 4 * (mode - REE0) & wanted) != 0);
    }
    return allowed;
}

void apm_check_core(uint32_t address, uint32_t access) {
    if (!model.chip->has_apm) {
        return;
    }
    const uint32_t set = REGISTER(TEE) & 3;
    const uint32_t mode = !model.now.user_mode ? TEE_MODE : set == TEE_MODE ? REE0 : set;
    rule(allows(0, mode, address, access), "the APM drops the core's access to 0x%08x, in %c-mode",
         address, model.now.user_mode ? 'U' : 'M');
}

static bool reaches(const bus_master *master, uint32_t address, uint32_t access) {
    bool reached = !model.chip->has_apm;
    for (uint32_t number = 1; number < 32 && !reached; number++) {
        if ((master->tee_numbers & BIT(number)) != 0) {
            const uint32_t mode = REGISTER(number == LP_CORE_NUMBER ? LP_TEE : TEE + 4 * number);
            reached = allows(number, mode & 3, address, access) ||
                      (number == LP_CORE_NUMBER && address < KEPT_RAM &&
                       (REGISTER(LP_TEE + 0x90) & 1) != 0);
        }
    }
    return reached;
}

/* The LP core also stops when its clock does, or when it is disabled or stalled. */
static bool is_running(uint32_t index) {
    return (model.digital.masters_running & BIT(index)) != 0 &&
           (model.chip->masters[index].tee_numbers != BIT(LP_CORE_NUMBER) ||
            ((REGISTER(LP_PERI) & ~REGISTER(LP_AON + 0x50) & BIT(31)) != 0 &&
             (REGISTER(PMU + 0x17C) & BIT(18)) == 0));
}

const char *master_reaching(uint32_t address, uint32_t access, bool only_running) {
    const bus_master *masters = model.chip->masters;
    for (uint32_t i = 0; masters[i].name != NULL; i++) {
        if ((!only_running || is_running(i)) && reaches(&masters[i], address, access)) {
            return masters[i].name;
        }
    }
    return NULL;
}
