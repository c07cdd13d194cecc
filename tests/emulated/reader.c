/* Prints the component "greeting", in place and through a copy, and tries the calls' edges. */
#include <stdbool.h>
#include <stddef.h>

#include "examples/console.h"
#include "pqboot/app.h"
#include "pqboot/app_component.h"

static bool refuses_misuse(const pqb_component *greeting) {
    pqb_component other;
    char letter = 0;
    return pqb_app_component_find("greet", &other) == PQB_ERR_NO_COMPONENT &&
           pqb_app_component_find("greetings", &other) == PQB_ERR_NO_COMPONENT &&
           pqb_app_component_read(&other, 0, &letter, 1) == PQB_ERR_APP_USAGE &&
           pqb_app_component_read(greeting, greeting->size, &letter, 1) == PQB_ERR_APP_USAGE &&
           pqb_app_component_read(greeting, 1, &letter, UINT32_MAX) == PQB_ERR_APP_USAGE;
}

static void print_copy(const char *label, const pqb_component *greeting) {
    static char copy[64];
    print(label);
    print(pqb_app_component_read(greeting, 0, copy, greeting->size) == PQB_OK ? copy : "failed");
}

int main(void) {
    pqb_component greeting;
    if (pqb_app_component_find("greeting", &greeting) != PQB_OK) {
        print("no greeting\n");
        return 0;
    }
    print("in place: ");
    print(greeting.data);
    print_copy(", copied: ", &greeting);
    greeting.data = NULL;
    print_copy(", from flash: ", &greeting);
    print(refuses_misuse(&greeting) ? "\n" : ", and misuse was allowed\n");
    return 0;
}
