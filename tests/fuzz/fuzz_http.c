/* What the HTTP listeners parse themselves. An input's first byte chooses the reader, and the rest
 * is text. */
#include <string.h>

#include "host/fleet/applicants.h"
#include "host/server/api/console.h"
#include "host/server/api/routes.h"
#include "tests/fuzz/support/fuzz.h"

void fuzz_start(void) {
}

static void read_range(char *text) {
    byte_range range;
    assert_true(!http_range_parse(text, &range) || range.first <= range.end);
}

static void read_path(char *path) {
    AUTO_ROUTE_MATCH match = {0};
    console_file file;
    routes_find("GET", path, &match);
    assert_true(match.route == NULL || (routes_own(path) && strchr(match.subject, '/') == NULL));
    assert_true(!console_choose(path, &file) ||
                (file.name[0] != '.' && strstr(file.name, "/..") == NULL));
}

static span span_in(const char *text) {
    return (span){(const uint8_t *)text, text != NULL ? strlen(text) : 0};
}

/* The text is "NAME=VALUE" or else a body. */
static void read_fields(const api_route *route, char *text) {
    AUTO_JSON input = json_object();
    AUTO_BUFFER devices = {0};
    AUTO_BUFFER tags = {0};
    AUTO_APPLICANTS applicants = {0};
    char *value = text;
    const bool taken =
        *text == '{' ? fields_take_body(route->fields, span_in(text), input)
                     : (strsep(&value, "="),
                        fields_take_parameter(route->fields, span_in(text), span_in(value), input));
    const api_call call = {.input = input};
    if (!explained(taken, "")) {
        return;
    }
    explained(call_devices(&call, "targets", &devices), "");
    explained(call_tags(&call, "tags", &tags), "tags");
    if (route == &device_routes[1]) {
        explained(applicants_from_json(call_value(&call, "devices"), call_value(&call, "bundles"),
                                       &applicants),
                  "");
    }
}

static void read_terms(char *text) {
    read_fields(&release_routes[1], text);
}

static void read_enrolment(char *text) {
    read_fields(&device_routes[1], text);
}

void fuzz_one(span *input) {
    static void (*const readers[])(char *) = {read_range, read_path, read_terms, read_enrolment};
    const size_t which = take_byte(input) % COUNT_OF(readers);
    AUTO_TEXT text = strndup((const char *)input->data, input->size);
    readers[which](text);
}
