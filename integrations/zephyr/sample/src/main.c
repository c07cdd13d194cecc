/* Checks in with `pqboot serve`, and installs what it offers. */
#include <zephyr/kernel.h>
#include <zephyr/sys/reboot.h>

#include "sample.h"

static void say(const char *what, const char *detail) {
    printk("sample: %s%s\n", what, detail);
}

static void pause_thread(void) {
    k_msleep(1);
}

static void reboot(void) {
    sys_reboot(SYS_REBOOT_COLD);
}

int main(void) {
    static const sample_system zephyr = {say, pause_thread, reboot};
    sample_run(&zephyr);
    return 0;
}
