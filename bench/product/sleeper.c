/* Both the application and the wake program of an image whose wakes `pqboot project` measures. */
#include "pqboot/app_wake.h"

int main(void) {
    pqb_app_sleep_into_wake_program(0);
    return 0;
}
