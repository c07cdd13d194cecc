/* For programs that watch a server: its health, its metrics and the API's description. */
#include <inttypes.h>

#include "host/base/file.h"
#include "host/base/process.h"
#include "host/fleet/events.h"
#include "host/fleet/overview.h"
#include "host/server/api/call.h"
#include "host/server/api/reply.h"

enum {
    HEALTH_SECONDS = 10
};

/* It asks nothing of the database, since anyone may call it. */
static bool show_health(api_call *call) {
    const bool is_well = process_clock() - call->owner->server.upkeep->current_at < HEALTH_SECONDS;
    return call_reply(call, is_well ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE,
                      json_pack("{ss}", "status", is_well ? "ok" : "unavailable"));
}

static bool show_description(api_call *call) {
    AUTO_TEXT path = file_shipped("openapi.json");
    AUTO_BUFFER text = {0};
    if (!file_read(path, API_MAX_JSON, &text)) {
        call->failure_status = MHD_HTTP_INTERNAL_SERVER_ERROR;
        return false;
    }
    reply_send(call->request, MHD_HTTP_OK, JSON_TYPE, http_response(span_of(&text)));
    return true;
}

/* No label holds anyone's text, so none needs escaping. */
typedef struct {
    buffer text;
    const char *name;
} exposition;

static void begin(exposition *self, const char *name, const char *help) {
    self->name = name;
    buffer_printf(&self->text, "# HELP pqboot_%s %s\n# TYPE pqboot_%s %s\n", name, help, name,
                  strstr(name, "_total") != NULL ? "counter" : "gauge");
}

static void put(exposition *self, uint64_t value) {
    buffer_printf(&self->text, "pqboot_%s %" PRIu64 "\n", self->name, value);
}

static void put_as(exposition *self, const char *label, const char *word, uint64_t value) {
    buffer_printf(&self->text, "pqboot_%s{%s=\"%s\"} %" PRIu64 "\n", self->name, label, word,
                  value);
}

static uint64_t count_in(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_array(value) ? json_array_size(value) : (uint64_t)json_integer_value(value);
}

static void put_numbers(exposition *self, const char *label, json_t *object) {
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        if (json_is_integer(json_object_iter_value(at))) {
            put_as(self, label, json_object_iter_key(at),
                   count_in(object, json_object_iter_key(at)));
        }
    }
}

static void put_server(exposition *self, const api_surroundings *server) {
    begin(self, "build_info", "The server's version.");
    put_as(self, "version", PQBOOT_VERSION, 1);
    begin(self, "checkins_total", "Check-ins that this server judged.");
    for (checkin_outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        put_as(self, "outcome", outcome_name(outcome), server->judge->outcomes[outcome]);
    }
    begin(self, "checkins_limited_total", "Check-ins that were too many for their address.");
    put(self, server->limit->refused);
    begin(self, "webhook_posts_total", "This server's posts to the webhook.");
    put_as(self, "result", "delivered", server->webhook->delivered);
    put_as(self, "result", "failed", server->webhook->failed);
}

static void put_releases(exposition *self, const json_t *releases) {
    begin(self, "release_devices", "Devices at each stage of the newest releases on offer.");
    for (size_t i = 0; i < json_array_size(releases); i++) {
        const json_t *release = json_array_get(releases, i);
        for (rollout_stage stage = 0; stage < STAGE_OUTSIDE; stage++) {
            buffer_printf(&self->text,
                          "pqboot_%s{release=\"%" PRIu64 "\",stage=\"%s\"} %" PRIu64 "\n",
                          self->name, count_in(release, "release"), stage_name(stage),
                          count_in(release, stage_name(stage)));
        }
    }
}

static void put_fleet(exposition *self, const json_t *overview, int64_t events) {
    json_t *attention = json_object_get(overview, "attention");
    begin(self, "devices", "Enrolled devices.");
    put_numbers(self, "trust", json_object_get(overview, "trust"));
    begin(self, "devices_at_threat", "Devices at each threat level.");
    put_numbers(self, "level", json_object_get(overview, "threat"));
    begin(self, "devices_in_trouble", "Devices that need attention.");
    put_numbers(self, "trouble", attention);
    begin(self, "releases_stopped", "Releases that are to be offered, and are not.");
    put_as(self, "state", "halted", count_in(attention, "halted"));
    put_as(self, "state", "damaged", count_in(attention, "damaged"));
    put_releases(self, json_object_get(overview, "releases"));
    begin(self, "webhook_events", "Halts and alarms of the last day that no webhook has taken.");
    put(self, (uint64_t)events);
}

static bool show_metrics(api_call *call) {
    int64_t events = 0;
    AUTO_JSON overview = fleet_overview(call->fleet);
    if (overview == NULL || !events_count(call->fleet, &events)) {
        return false;
    }
    exposition all = {0};
    put_server(&all, &call->owner->server);
    put_fleet(&all, overview, events);
    reply_send(call->request, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
               http_response(span_of(&all.text)));
    buffer_free(&all.text);
    return true;
}

const api_route monitoring_routes[] = {
    {"GET", "/healthz", ROLE_NONE, BODY_NONE, NULL, show_health},
    {"GET", "/metrics", ROLE_VIEWER, BODY_NONE, NULL, show_metrics},
    {"GET", "/api/v1/openapi.json", ROLE_VIEWER, BODY_NONE, NULL, show_description},
    {0},
};
