#include "host/server/api/console.h"

#include <string.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/server/api/reply.h"

#define HTML_TYPE "text/html; charset=utf-8"

enum {
    MAX_FILE = 8 << 20
};

static const console_file kinds[] = {
    {".html", HTML_TYPE},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".ico", "image/x-icon"},
    {".woff2", "font/woff2"},
    {".map", JSON_TYPE},
};

bool console_choose(const char *path, console_file *file) {
    const char *extension = strrchr(path, '.');
    *file = (console_file){"index.html", HTML_TYPE};
    for (size_t i = 0; extension != NULL && i < sizeof kinds / sizeof kinds[0]; i++) {
        if (strcmp(extension, kinds[i].name) == 0) {
            *file = (console_file){path + 1, kinds[i].type};
        }
    }
    return *path == '/' && strstr(path, "/.") == NULL;
}

static bool load(const console_file *file, buffer *bytes) {
    AUTO_TEXT folder = file_shipped("console");
    AUTO_TEXT path = text_format("%s/%s", folder, file->name);
    const bool found = file_read(path, MAX_FILE, bytes);
    error_clear(); /* its message names the folder */
    return found;
}

void console_serve(http_request *request) {
    console_file file;
    AUTO_BUFFER bytes = {0};
    if (strcmp(request->method, "GET") != 0) {
        FAIL(ERROR_INPUT, "the API's paths start with /api/v1/");
        reply_send(request, MHD_HTTP_METHOD_NOT_ALLOWED, JSON_TYPE,
                   http_with(reply_failure(), MHD_HTTP_HEADER_ALLOW, "GET"));
    } else if (console_choose(request->path, &file) && load(&file, &bytes)) {
        reply_send(request, MHD_HTTP_OK, file.type, http_response(span_of(&bytes)));
    } else {
        FAIL(ERROR_INPUT, "the console has no such file");
        reply_send(request, MHD_HTTP_NOT_FOUND, JSON_TYPE, reply_failure());
    }
}
