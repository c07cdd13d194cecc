/* An evaluation as one HTML page, which loads nothing and runs no script. */
#ifndef PQB_HOST_EVALUATE_REPORT_H
#define PQB_HOST_EVALUATE_REPORT_H

#include "host/evaluate/evaluation.h"

/* The evaluation must have its sweep. */
bool report_html(const evaluation *self, buffer *html);

#endif
