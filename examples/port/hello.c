/* Says which version it is, and confirms itself so that an update stays. */
#include <pqboot/app.h>
#include <stdio.h>

int main(void) {
    printf("hello from my-board, version %d\n", pqb_app_status()->version.major);
    return pqb_app_confirm() != PQB_OK;
}
