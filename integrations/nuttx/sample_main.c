/* Checks in with `pqboot serve`, and installs what it offers. */
#include <nuttx/config.h>

#include <stdio.h>
#include <sys/boardctl.h>
#include <termios.h>
#include <unistd.h>

#include "sample.h"

static void say(const char *what, const char *detail) {
    printf("sample: %s%s\n", what, detail);
    tcdrain(STDOUT_FILENO);
}

static void pause_task(void) {
    usleep(1000);
}

static void reboot(void) {
    boardctl(BOARDIOC_RESET, BOARDIOC_SOFTRESETCAUSE_USER_REBOOT);
}

int main(int argc, char *argv[]) {
    static const sample_system nuttx = {say, pause_task, reboot};
    sample_run(&nuttx);
    return 0;
}
