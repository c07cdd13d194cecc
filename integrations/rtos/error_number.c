#include <errno.h>

#include "pqboot_rtos.h"

int pqb_rtos_errno(pqb_err result) {
    switch (result) {
    case PQB_OK:
        return 0;
    case PQB_ERR_APP_USAGE:
        return -EINVAL;
    case PQB_ERR_APP_ON_TRIAL:
        return -EACCES;
    default:
        return -EIO;
    }
}
