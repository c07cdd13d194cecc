#include "host/server/api/routes.h"

static const api_route *const tables[] = {device_routes, release_routes, fleet_routes, token_routes,
                                          monitoring_routes};

bool routes_own(const char *path) {
    return strncmp(path, "/api/", strlen("/api/")) == 0 || strcmp(path, "/metrics") == 0 ||
           strcmp(path, "/healthz") == 0;
}

/* What stands for the pattern's '*', which is "" if it has none; or NULL if the path is another. */
static char *subject_in(const char *pattern, const char *path) {
    const size_t start = strcspn(pattern, "*");
    if (pattern[start] == '\0' || strncmp(pattern, path, start) != 0) {
        return pattern[start] == '\0' && strcmp(pattern, path) == 0 ? text_format("%s", "") : NULL;
    }
    const size_t length = strcspn(path + start, "/");
    return length != 0 && strcmp(pattern + start + 1, path + start + length) == 0
               ? text_format("%.*s", (int)length, path + start)
               : NULL;
}

void routes_find(const char *method, const char *path, route_match *match) {
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) {
        for (const api_route *route = tables[i]; route->method != NULL; route++) {
            AUTO_TEXT subject = subject_in(route->path, path);
            if (subject == NULL) {
                continue;
            }
            buffer_printf(&match->allowed, "%s%s", match->allowed.size != 0 ? ", " : "",
                          route->method);
            if (strcmp(route->method, method) == 0) {
                match->route = route;
                match->subject = text_format("%s", subject);
            }
        }
    }
}

void route_match_free(route_match *self) {
    text_free(&self->subject);
    buffer_free(&self->allowed);
}
