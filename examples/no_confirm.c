/* Prints its version and powers off without confirming, so that as an update it is reverted. */
#include "examples/console.h"

int main(void) {
    print_greeting("no-confirm");
    return 0;
}
