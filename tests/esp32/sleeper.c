/* Sleeps as soon as it starts, so that each boot after the first is a wake. */
#include "pqboot/app.h"

int main(void) {
    pqb_app_sleep_for(60000);
    return 0;
}
