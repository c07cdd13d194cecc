#include "host/lab/plots.h"

#include <math.h>
#include <string.h>

#include "host/base/error.h"
#include "host/base/process.h"
#include "host/lab/export.h"
#include "host/lab/forecast_export.h"
#include "host/lab/table.h"

enum {
    HEIGHT = 360
};

/* From Okabe and Ito's palette, which people with colour blindness can tell apart. The last is
 * a wake program's. */
static const char *const mode_colours[PQB_MODE_COUNT + 1] = {"#009E73", "#E69F00", "#0072B2",
                                                             "#CC79A7", "#56B4E9"};

/* Runs a script, and appends its picture without the XML declaration. `name` keeps the ids of one
 * picture apart from another's. */
static bool draw(const char *name, unsigned height, const char *commands, buffer *html) {
    AUTO_BUFFER script = {0};
    AUTO_BUFFER svg = {0};
    AUTO_BUFFER errors = {0};
    buffer_printf(&script,
                  "set terminal svg size 900,%u dynamic noenhanced font 'sans-serif,14' name '%s' "
                  "background '#FFFFFF'\n"
                  "set border 3 lc rgb '#57606A'\n"
                  "set tics nomirror out scale 0.5\n"
                  "set style line 100 lt 1 lc rgb '#E3E6EA'\n"
                  "set grid ytics back ls 100\n"
                  "set lmargin 10\nset rmargin 23\nset tmargin 1\n"
                  "set key at graph 1.03, graph 1 left top Left reverse samplen 2 spacing 1.2\n%s",
                  height, name, commands);
    const process_request request = {
        .arguments = (const char *const[]){"gnuplot", "--default-settings", NULL},
        .input = &script,
        .output = &svg,
        .errors = &errors,
        .timeout = 60,
    };
    process_result result;
    if (!process_run(&request, &result)) {
        return false;
    }
    const char *picture = svg.size > 0 ? strstr((const char *)svg.data, "<svg") : NULL;
    if (result.status != 0 || picture == NULL) {
        return FAIL(ERROR_UNAVAILABLE, "gnuplot could not draw a plot: %s",
                    errors.size > 0 ? (const char *)errors.data : "it gave no reason");
    }
    buffer_printf(html, "%s", picture);
    return true;
}

bool plots_available(void) {
    AUTO_BUFFER unused = {0};
    return draw("trial", HEIGHT, "plot x\n", &unused);
}

/* A step of 1, 2 or 5 times a power of ten that gives at most 16 labels. */
static size_t cycle_step(size_t count) {
    size_t step = 1;
    for (unsigned i = 0; count > 16 * step; i++) {
        step = i % 3 == 1 ? step * 5 / 2 : step * 2;
    }
    return step;
}

static void script_cycles(const evaluation *self, buffer *script) {
    const size_t count = self->scenario.count;
    buffer_printf(script, "$data << END\n");
    for (size_t i = 0; i < count; i++) {
        const device_boot *boot = &self->adaptive.boots[i];
        const pqb_status *status = &boot->status;
        buffer_printf(script, "%zu %u %u %u\n", i + 1, status->battery,
                      device_ran_wake_program(boot) ? PQB_MODE_COUNT : status->mode,
                      status->threat);
    }
    /* Each bar starts under zero, so that an empty battery still shows its mode. */
    buffer_printf(script,
                  "END\nset xlabel 'Cycle'\nset ylabel 'Battery (%%)'\nset xtics %zu\n"
                  "set xrange [0.4:%zu.6]\nset yrange [-4:110]\nset ytics 0,20,100\n"
                  "set style fill solid noborder\nplot ",
                  cycle_step(count), count);
    for (unsigned mode = PQB_MODE_COUNT + (self->firmware.wake_size != 0); mode-- > 0;) {
        buffer_printf(script,
                      "$data using 1:($3 == %u ? $2 : NaN):($1 - %g):($1 + %g):(-4):2 "
                      "with boxxyerror lc rgb '%s' title '%s', ",
                      mode, count > 100 ? 0.5 : 0.4, count > 100 ? 0.5 : 0.4, mode_colours[mode],
                      mode < PQB_MODE_COUNT ? mode_name(mode) : "wake program");
    }
    for (unsigned threat = PQB_THREAT_HIGH; threat > PQB_THREAT_LOW; threat--) {
        buffer_printf(script,
                      "$data using 1:($4 == %u ? $2 + 5 : NaN) with points pt %d lc rgb '#1F2328' "
                      "title '%s threat', ",
                      threat, threat == PQB_THREAT_HIGH ? 11 : 10, threat_name(threat));
    }
}

static void script_cumulative(const evaluation *self, buffer *script) {
    const size_t count = self->scenario.count;
    double adaptive = 0;
    double always_pqc = 0;
    buffer_printf(script, "$data << END\n0 0 0\n");
    for (size_t i = 0; i < count; i++) {
        adaptive += device_estimate(&self->profile, &self->adaptive.boots[i]).millijoules;
        always_pqc += device_estimate(&self->profile, &self->always_pqc.boots[i]).millijoules;
        buffer_printf(script, "%zu %g %g\n", i + 1, adaptive, always_pqc);
    }
    buffer_printf(script,
                  "END\nset xlabel 'Cycle'\nset ylabel 'Estimated energy (mJ)'\nset xtics %zu\n"
                  "set xrange [0:%zu]\nset yrange [0:*]\n"
                  "plot $data using 1:3 with lines lw 2 lc rgb '%s' title 'always pqc', ",
                  cycle_step(count), count, mode_colours[PQB_MODE_PQC]);
    for (unsigned mode = PQB_MODE_PQC; mode-- > 0;) {
        buffer_printf(script, "x * %e with lines lw 2 lc rgb '%s' title 'always %s', ",
                      device_estimate(&self->profile, &self->year.modes.boot[mode]).millijoules,
                      mode_colours[mode], mode_name(mode));
    }
    buffer_printf(script, "$data using 1:2 with lines lw 4 lc rgb '#1F2328' title 'this policy'");
}

static void script_sizes(const evaluation *self, buffer *script) {
    buffer_printf(script, "$data << END\n");
    for (size_t i = 0; i < SWEEP_COUNT; i++) {
        const lab_modes *modes = &self->sweep[i];
        buffer_printf(script, "%u \"%s\"", modes->firmware.size,
                      figure_bytes(modes->firmware.size).text);
        for (unsigned mode = 0; mode < PQB_MODE_COUNT; mode++) {
            buffer_printf(script, " %g",
                          device_estimate(&self->profile, &modes->boot[mode]).millijoules);
        }
        buffer_printf(script, "\n");
    }
    buffer_printf(script,
                  "END\nset xlabel 'Image size'\nset ylabel 'Estimated energy (mJ)'\n"
                  "set logscale xy\nset xrange [%g:%g]\nunset mxtics\nplot ",
                  SWEEP_SMALLEST / 1.15, self->sweep[SWEEP_COUNT - 1].firmware.size * 1.15);
    for (unsigned mode = PQB_MODE_COUNT; mode-- > 0;) {
        buffer_printf(script,
                      "$data using 1:%u:xtic(2) with linespoints lw 2 pt 7 ps 0.7 lc rgb '%s' "
                      "title '%s', ",
                      mode + 3, mode_colours[mode], mode_name(mode));
    }
}

static void script_work(const evaluation *self, buffer *script) {
    static const struct {
        pqb_work work;
        const char *title;
        const char *colour;
    } parts[] = {
        {PQB_WORK_IMAGE, "image hashing", "#33415C"},
        {PQB_WORK_ED25519, "Ed25519", "#F0C808"},
        {PQB_WORK_MLDSA, "ML-DSA", "#D55E00"},
        {PQB_WORK_BUNDLE, "bundle check", "#56B4E9"},
        {PQB_WORK_PREPARE, "preparing keys", "#7B5EA7"},
        {PQB_WORK_JOURNAL, "journal", "#6B8E23"},
        {PQB_WORK_OTHER, "everything else", "#B8BEC6"},
    };
    const size_t count = sizeof parts / sizeof parts[0];
    buffer_printf(script, "$data << END\n");
    for (unsigned mode = 0; mode <= PQB_MODE_COUNT; mode++) {
        const device_boot *boot = lab_boot(&self->year.modes, mode);
        const double total = (double)boot->instructions;
        double share = 0;
        buffer_printf(script, "%u %s \"%.1f M\" 0", mode, lab_boot_name(mode), total / 1e6);
        for (size_t i = 0; i < count; i++) {
            share += 100 * (double)work_instructions(boot, parts[i].work) / total;
            buffer_printf(script, " %g", fmin(share, 100));
        }
        buffer_printf(script, "\n");
    }
    buffer_printf(script,
                  "END\nset xlabel 'Share of the instructions (%%)'\nset xrange [0:112]\n"
                  "set xtics 0,20,100\nset yrange [%d.6:-0.6]\nset ytics scale 0\nunset grid\n"
                  "set lmargin 12\nset style fill solid noborder\nplot ",
                  PQB_MODE_COUNT);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(script,
                      "$data using %zu:1:%zu:%zu:($1 - 0.35):($1 + 0.35):ytic(2) with boxxyerror "
                      "lc rgb '%s' title '%s', ",
                      i + 4, i + 4, i + 5, parts[i].colour, parts[i].title);
    }
    buffer_printf(script, "$data using (101):1:3 with labels left notitle");
}

bool plot_draw(const evaluation *self, plot_kind kind, buffer *html) {
    static const struct {
        const char *name;
        void (*write)(const evaluation *self, buffer *script);
    } plots[] = {
        [PLOT_CYCLES] = {"cycles", script_cycles},
        [PLOT_CUMULATIVE] = {"cumulative", script_cumulative},
        [PLOT_SIZES] = {"sizes", script_sizes},
        [PLOT_WORK] = {"work", script_work},
    };
    AUTO_BUFFER script = {0};
    plots[kind].write(self, &script);
    buffer_printf(&script, "\n");
    return draw(plots[kind].name, HEIGHT, (const char *)script.data, html);
}

/* A row for each drain: its place, title, joules, label, and whether pqboot causes it. Returns how
 * many there are. */
static unsigned write_year_data(const projection *result, buffer *script) {
    const double total = projection_year(result, DRAIN_COUNT);
    unsigned rows = 0;
    buffer_printf(script, "$data << END\n");
    for (projection_drain i = 0; i < DRAIN_COUNT; i++) {
        const double joules = result->year[i] / 1e3;
        if (joules > 0) {
            buffer_printf(script, "%u \"%s\" %g \"%.*f J  (%.1f %%)\" %d\n", rows++, drain_title(i),
                          joules, joules < 100, joules, 100 * result->year[i] / total,
                          i < DRAIN_ROM);
        }
    }
    /* gnuplot refuses to plot nothing. */
    buffer_printf(script, "%sEND\n", rows == 0 ? "0 - 0 - 0\n" : "");
    return rows + (rows == 0);
}

bool plot_year(const forecast *self, buffer *svg) {
    const projection *result = &self->ours;
    const double own = projection_year(result, DRAIN_ROM) / 1e3;
    AUTO_BUFFER script = {0};
    AUTO_TEXT product = forecast_product(self);
    const unsigned rows = write_year_data(result, &script);
    double most = 1;
    for (size_t i = 0; i < DRAIN_COUNT; i++) {
        most = fmax(most, result->year[i] / 1e3);
    }
    buffer_printf(&script,
                  "set label \"%s\" at screen 0.015, screen 1 offset 0,-0.9 font ',12'\n"
                  "set label \"Estimates from exact counts; nothing ran on silicon. %s\" "
                  "at screen 0.015, screen 0 offset 0,0.8 font ',12' tc rgb '#57606A'\n",
                  product, self->modes.firmware.wake_size != 0 ? EXPORT_WAKE_CAVEAT : "");
    buffer_printf(&script,
                  "set xrange [0:%g]\nset yrange [%u.6:-0.6]\nunset xtics\nset ytics scale 0\n"
                  "unset grid\nset border 2\nset style fill solid noborder\n"
                  "set lmargin 21\nset rmargin 1\nset tmargin 3.6\nset bmargin 2\n"
                  "set key at graph 0, graph 1 left bottom horizontal maxrows 1 samplen 1.5\nplot ",
                  1.25 * most, rows - 1);
    for (int ours = 1; ours >= 0; ours--) {
        buffer_printf(
            &script,
            "$data using 3:($5 == %d ? $1 : NaN):(0):3:($1 - 0.36):($1 + 0.36) with boxxyerror "
            "lc rgb '%s' title '%s: %.0f J a year', ",
            ours, ours ? "#0072B2" : "#B8BEC6", ours ? "pqboot" : "The rest",
            ours ? own : projection_year(result, DRAIN_COUNT) / 1e3 - own);
    }
    buffer_printf(&script, "$data using 3:1:4:ytic(2) with labels left offset 0.5,0 notitle\n");
    return draw("year", 120 + 28 * rows, (const char *)script.data, svg);
}
