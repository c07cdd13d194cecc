/* The console's built files, from share/pqboot/console. They hold nothing of the fleet, so they
 * need no token. */
#ifndef PQB_HOST_SERVER_API_CONSOLE_H
#define PQB_HOST_SERVER_API_CONSOLE_H

#include "host/server/http/request.h"

typedef struct {
    const char *name; /* within the folder; it may point into the path */
    const char *type;
} console_file;

/* A path that ends in no file's extension is a view's, and gets index.html. False for a path that
 * could lead out of the folder, or to a hidden file. */
bool console_choose(const char *path, console_file *file);

void console_serve(http_request *request);

#endif
