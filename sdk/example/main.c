/* Prints its major version, and confirms itself. */
#include <pqboot/app.h>
#include <pqboot/app_board.h>

static void print(const char *text) {
    for (; *text != '\0'; text++) {
        pqb_board.console(text, 1);
    }
}

static void print_number(uint32_t number) {
    uint32_t place = 1;
    while (number / place >= 10) {
        place *= 10;
    }
    for (; place > 0; place /= 10) {
        pqb_board.console(&"0123456789"[number / place % 10], 1);
    }
}

int main(void) {
    print("counter ");
    print_number(pqb_app_status()->version.major);
    print("\n");
    return pqb_app_confirm() == PQB_OK ? 0 : 1;
}
