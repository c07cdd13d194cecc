/* Prints the reason that the bootloader left. */
#include "examples/console.h"
#include "pqboot/app.h"

int main(void) {
    print("last failure ");
    print_number(pqb_app_status()->last_failure);
    print("\n");
    return 0;
}
