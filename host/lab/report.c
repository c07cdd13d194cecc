#include "host/lab/report.h"

#include <string.h>

#include "host/image/policy/policy_describe.h"
#include "host/lab/export.h"
#include "host/lab/forecast_export.h"
#include "host/lab/plots.h"
#include "host/lab/table.h"
#include "host/provision/energy/units.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta name=\"generator\" content=\"pqboot " PQBOOT_VERSION "\">\n"
    "<style>\n"
    "body { font: 16px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff;\n"
    "       max-width: 900px; margin: 2.5rem auto; padding: 0 1rem; overflow-wrap: break-word }\n"
    "h1 { font-size: 1.8rem; margin: 0 }\n"
    "h2 { font-size: 1.2rem; margin: 2.5rem 0 0; break-after: avoid }\n"
    "p { margin: .5rem 0 1rem }\n"
    ".quiet, .cards span { color: #57606a }\n"
    ".cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(11rem, 1fr));\n"
    "         gap: .75rem; margin: 1.25rem 0 }\n"
    ".cards div, pre { background: #f4f6f8; border-radius: 8px; padding: .8rem 1rem }\n"
    ".cards b { display: block; font-size: 1.7rem; line-height: 1.3 }\n"
    ".cards span, table, pre { font-size: .875rem }\n"
    ".table, pre { overflow-x: auto; margin: 1rem 0 }\n"
    "table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .3rem .5rem; text-align: left; white-space: nowrap;\n"
    "         border-bottom: 1px solid #e3e6ea }\n"
    "th { border-color: #57606a }\n"
    ".number { text-align: right }\n"
    "svg { display: block; width: 100%; height: auto; pointer-events: none }\n"
    "</style>\n";

static void add_text(const char *before, const char *text, const char *after, buffer *html) {
    buffer_printf(html, "%s", before);
    html_escape(text, html);
    buffer_printf(html, "%s", after);
}

/* Puts `between` in the place of each line feed but the last. */
static void add_lines(const buffer *lines, const char *between, buffer *html) {
    AUTO_TEXT copy = text_format("%.*s", (int)lines->size - 1, (const char *)lines->data);
    for (char *rest = copy; rest != NULL;) {
        const char *line = strsep(&rest, "\n");
        add_text("", line, rest != NULL ? between : "", html);
    }
}

static void add_table(void (*make)(const forecast *self, buffer *table), const forecast *year,
                      buffer *html) {
    AUTO_BUFFER table = {0};
    make(year, &table);
    if (table.size > 0) {
        table_html(&table, html);
    }
}

static void add_life_card(double seconds, const char *caption, buffer *html) {
    const bool in_years = seconds >= 2.0 * SECONDS_A_YEAR;
    buffer_printf(html, "<div><b>%.*f %s</b><span>%s</span></div>\n",
                  in_years || seconds < 10 * SECONDS_A_DAY,
                  seconds / (in_years ? SECONDS_A_YEAR : SECONDS_A_DAY),
                  in_years ? "years" : "days", caption);
}

static void add_year_cards(const forecast *self, buffer *html) {
    const double own = projection_year(&self->ours, DRAIN_ROM);
    const double all = projection_year(&self->ours, DRAIN_COUNT);
    AUTO_TEXT cell = text_format("is the battery&#8217;s life, with a cell of %.0f mAh",
                                 self->usage.capacity / self->profile->supply / 3600);
    buffer_printf(html, "<div class=\"cards\">\n");
    add_life_card(self->ours.life, cell, html);
    buffer_printf(
        html,
        "<div><b>%.0f J</b><span>a year go on pqboot&#8217;s checks, check-ins and "
        "updates</span></div>\n"
        "<div><b>%.0f %%</b><span>of the year&#8217;s energy is pqboot&#8217;s</span></div>\n",
        own / 1e3, all > 0 ? 100 * own / all : 0);
    add_life_card(self->always_pqc.life, "would be the life if every wake were checked in pqc",
                  html);
    buffer_printf(html, "</div>\n");
}

/* From the page's start. */
static bool add_year(const forecast *self, const char *title, buffer *html) {
    AUTO_BUFFER boots = {0};
    buffer_printf(html, "%s", head);
    add_text("<title>pqboot: ", title, "</title>\n</head>\n<body>\n", html);
    add_text("<h1>Where a year&#8217;s energy goes</h1>\n<p class=\"quiet\">Under the policy <b>",
             policy_name(self->policy).text, "</b>. ", html);
    add_text(
        "Instructions are counted exactly on an emulated RV32IMAC core. Times and energies are "
        "estimates from the profile <b>",
        self->profile->name, "</b>.</p>\n", html);
    add_year_cards(self, html);
    if (!plot_year(self, html)) {
        return false;
    }
    buffer_printf(html,
                  "<h2>What each thing costs</h2>\n<p class=\"quiet\">Each was measured on the "
                  "code that ships. %s</p>\n",
                  self->modes.firmware.wake_size != 0 ? EXPORT_WAKE_CAVEAT : "");
    export_modes_table(self->profile, &self->modes, &boots);
    table_html(&boots, html);
    add_table(forecast_events_table, self, html);
    buffer_printf(html, "<h2>The year and the life</h2>\n");
    add_table(forecast_year_table, self, html);
    add_table(forecast_life_table, self, html);
    return true;
}

static void add_summary(const evaluation *self, buffer *html) {
    const evaluation_summary sum = evaluation_summarise(self);
    add_text("<h2>The scenario</h2>\n<p class=\"quiet\"><b>", self->scenario.name, "</b>, ", html);
    buffer_printf(html, "%zu cycle%s, with an image of %s.</p>\n", self->scenario.count,
                  self->scenario.count == 1 ? "" : "s", figure_bytes(self->firmware.size).text);
    buffer_printf(
        html,
        "<div class=\"cards\">\n"
        "<div><b>%.1f %%</b><span>of the energy is saved, against always pqc</span></div>\n"
        "<div><b>%.1f mJ</b><span>for the scenario under this policy</span></div>\n"
        "<div><b>%.1f mJ</b><span>for the scenario always in pqc</span></div>\n"
        "<div><b>%.1f mJ</b><span>for admission, once, and in neither total</span></div>\n"
        "</div>\n",
        100 * sum.saving, sum.adaptive.energy, sum.always_pqc.energy, sum.admission);
    AUTO_BUFFER table = {0};
    AUTO_BUFFER notes = {0};
    export_totals_table(self, &table);
    export_notes(self, &notes);
    table_html(&table, html);
    buffer_printf(html, "<p>");
    add_lines(&notes, "<br>\n", html);
    buffer_printf(html, "</p>\n");
}

static bool add_plots(const evaluation *self, buffer *html) {
    static const struct {
        plot_kind kind;
        const char *heading;
        const char *caption;
    } sections[] = {
        {PLOT_CYCLES, "Battery and mode by cycle",
         "Each bar is one boot. Its height is the battery level, and its colour is the mode that "
         "the device chose."},
        {PLOT_CUMULATIVE, "Cumulative energy",
         "The policy and always pqc were booted at every cycle. Each other line repeats one "
         "measured boot in its mode."},
        {PLOT_SIZES, "Cost against image size",
         "Each point is one boot. Both scales are logarithmic."},
        {PLOT_WORK, "Where a boot&#8217;s instructions go",
         "One boot of this image in each mode, from reset to hand-off, with its total in "
         "millions."},
    };
    for (size_t i = 0; i < sizeof sections / sizeof sections[0]; i++) {
        buffer_printf(html, "<h2>%s</h2>\n<p class=\"quiet\">%s</p>\n", sections[i].heading,
                      sections[i].caption);
        if (!plot_draw(self, sections[i].kind, html)) {
            return false;
        }
    }
    return true;
}

/* To the page's end. */
static void add_policy(const pqb_policy *policy, buffer *html) {
    AUTO_BUFFER text = {0};
    policy_describe(policy, &text);
    buffer_printf(html, "<h2>The policy</h2>\n<pre>");
    add_lines(&text, "\n", html);
    buffer_printf(html, "</pre>\n</body>\n</html>\n");
}

bool report_html(const evaluation *self, buffer *html) {
    AUTO_BUFFER cycles = {0};
    if (!add_year(&self->year, self->scenario.name, html)) {
        return false;
    }
    add_summary(self, html);
    if (!add_plots(self, html)) {
        return false;
    }
    export_cycles_table(self, &cycles);
    buffer_printf(html, "<h2>Every cycle</h2>\n");
    table_html(&cycles, html);
    add_policy(&self->policy, html);
    return true;
}

bool report_forecast_html(const forecast *self, buffer *html) {
    if (!add_year(self, "a year's energy", html)) {
        return false;
    }
    add_policy(self->policy, html);
    return true;
}
