/* Sleeps without confirming. */
#include "pqboot/app.h"

int main(void) {
    pqb_app_sleep();
    return 0;
}
