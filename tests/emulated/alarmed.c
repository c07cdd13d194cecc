/* Reports a threat at every start. */
#include "pqboot/app.h"

int main(void) {
    return pqb_app_report_threat(PQB_THREAT_ELEVATED) == PQB_OK ? 0 : 1;
}
