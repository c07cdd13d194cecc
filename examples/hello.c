/* Prints its version, confirms itself and powers off. */
#include "examples/console.h"
#include "pqboot/app.h"

int main(void) {
    print_greeting("hello");
    if (pqb_app_confirm() != PQB_OK) {
        print("hello: cannot confirm\n");
    }
    return 0;
}
