/* The plots of an evaluation and a forecast, drawn by gnuplot. No text of the user's reaches it. */
#ifndef PQB_HOST_LAB_PLOTS_H
#define PQB_HOST_LAB_PLOTS_H

#include "host/lab/evaluation.h"

typedef enum {
    PLOT_CYCLES,
    PLOT_CUMULATIVE,
    PLOT_SIZES,
    PLOT_WORK,
} plot_kind;

/* Fails if gnuplot cannot draw SVG. */
bool plots_available(void);

/* Appends an <svg> element. The evaluation must have its sweep and its year. */
bool plot_draw(const evaluation *self, plot_kind kind, buffer *html);

/* The same for where a year's energy goes. It can also stand alone, as a file. */
bool plot_year(const forecast *self, buffer *svg);

#endif
