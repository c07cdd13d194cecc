/* An evaluation or a forecast as one HTML page, which loads nothing and runs no script. */
#ifndef PQB_HOST_LAB_REPORT_H
#define PQB_HOST_LAB_REPORT_H

#include "host/lab/evaluation.h"

/* The evaluation must have its sweep and its year. */
bool report_html(const evaluation *self, buffer *html);

bool report_forecast_html(const forecast *self, buffer *html);

#endif
