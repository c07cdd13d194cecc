#include "host/server/api/export.h"

#include <stdlib.h>

#include "host/base/csv.h"
#include "host/server/api/reply.h"

/* Without it, a spreadsheet may not read names as UTF-8. */
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    BLOCK_SIZE = 32 << 10
};

typedef struct {
    export_source source;
    fleet_pool *pool;
    char *after; /* NULL once the last page is in `text` */
    buffer text;
    size_t sent;
} stream;

static bool append_page(stream *self, fleet *from) {
    AUTO_JSON page =
        self->source.page(from, &self->source.filter, (page_request){self->after, PAGE_MOST});
    const json_t *items = json_object_get(page, "items");
    const char *next = json_string_value(json_object_get(page, "next"));
    for (size_t i = 0; i < json_array_size(items); i++) {
        csv_append_row(&self->text, json_array_get(items, i), false);
    }
    text_free(&self->after);
    self->after = next != NULL ? text_format("%s", next) : NULL;
    return page != NULL;
}

static bool refill(stream *self) {
    buffer_free(&self->text);
    self->sent = 0;
    fleet *from = pool_borrow(self->pool);
    const bool done = from != NULL && append_page(self, from);
    if (from != NULL) {
        pool_return(self->pool, from);
    }
    return done;
}

/* A failure breaks the connection, so that no client takes a part for the whole. */
static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room) {
    (void)position;
    stream *self = context;
    while (self->sent == self->text.size) {
        if (self->after == NULL) {
            return MHD_CONTENT_READER_END_OF_STREAM;
        }
        if (!refill(self)) {
            return MHD_CONTENT_READER_END_WITH_ERROR;
        }
    }
    const size_t left = self->text.size - self->sent;
    const size_t size = left < room ? left : room;
    memcpy(out, self->text.data + self->sent, size);
    self->sent += size;
    return (ssize_t)size;
}

static void free_stream(void *context) {
    stream *self = context;
    text_free(&self->after);
    buffer_free(&self->text);
    free(self);
}

bool export_reply(api_call *call, const export_source *source, json_t *blank) {
    if (blank == NULL) {
        return false;
    }
    buffer memory = {0};
    stream *self = (stream *)buffer_extend(&memory, 0, sizeof *self);
    *self = (stream){.source = *source, .pool = &call->owner->pool};
    buffer_printf(&self->text, BYTE_ORDER_MARK);
    csv_append_row(&self->text, blank, true);
    json_decref(blank);
    if (!append_page(self, call->fleet)) {
        free_stream(self);
        return false;
    }
    AUTO_TEXT disposition = text_format("attachment; filename=\"%s\"", source->file_name);
    reply_send(call->request, MHD_HTTP_OK, "text/csv; charset=utf-8",
               http_with(MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE,
                                                           read_stream, self, free_stream),
                         MHD_HTTP_HEADER_CONTENT_DISPOSITION, disposition));
    return true;
}
