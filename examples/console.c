#include "examples/console.h"

#include "pqboot/app.h"
#include "pqboot/app_board.h"

void print(const char *text) {
    for (; *text != '\0'; text++) {
        pqb_board.console(text, 1);
    }
}

void print_number(uint32_t number) {
    char digits[10];
    uint32_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + number % 10);
        number /= 10;
    } while (number != 0);
    pqb_board.console(digits + first, sizeof digits - first);
}

void print_greeting(const char *name) {
    const pqb_status *status = pqb_app_status();
    print(name);
    print(" ");
    print_number(status->version.major);
    print(".");
    print_number(status->version.minor);
    print(".");
    print_number(status->version.revision);
    print("+");
    print_number(status->version.build);
    print(status->trial ? ", on trial\n" : "\n");
}
