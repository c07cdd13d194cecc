/* Finding the route that a request is for. */
#ifndef PQB_HOST_SERVER_API_ROUTES_H
#define PQB_HOST_SERVER_API_ROUTES_H

#include "host/server/api/call.h"

/* Start with {0}. */
typedef struct {
    const api_route *route; /* or NULL */
    char *subject;          /* what stands for its '*' */
    buffer allowed;         /* the path's methods, for an Allow header; empty if it has none */
} route_match;

/* Whether a path is the API's, though perhaps no route's. Any other is the console's. */
bool routes_own(const char *path);

void routes_find(const char *method, const char *path, route_match *match);
void route_match_free(route_match *self);
#define AUTO_ROUTE_MATCH __attribute__((cleanup(route_match_free))) route_match

#endif
