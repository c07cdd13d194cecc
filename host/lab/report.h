/* An evaluation as one HTML page, which loads nothing and runs no script. */
#ifndef PQB_HOST_LAB_REPORT_H
#define PQB_HOST_LAB_REPORT_H

#include "host/lab/evaluation.h"

/* The evaluation must have its sweep. */
bool report_html(const evaluation *self, buffer *html);

#endif
