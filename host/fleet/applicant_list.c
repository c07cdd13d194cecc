#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/base/file.h"
#include "host/fleet/applicants.h"

enum {
    MOST_IN_MEMORY = 2 << 20, /* bytes */
    /* An applicant is stored without its board, which is most of it, and with that board's index.
     */
    BOARD_START = offsetof(applicant, identity.board),
    BOARD_END = BOARD_START + sizeof(board),
    RECORD_SIZE = sizeof(applicant) - sizeof(board),
};

typedef struct {
    device_id id;
    uint32_t record;
    uint32_t board;
} entry;

static uint32_t index_of_board(applicant_list *self, const board *target) {
    size_t at = self->boards.size;
    while (at != 0 && memcmp(self->boards.data + at - sizeof *target, (const uint8_t *)target,
                             sizeof *target) != 0) {
        at -= sizeof *target;
    }
    if (at == 0) {
        buffer_append(&self->boards, target, sizeof *target);
        at = self->boards.size;
    }
    return (uint32_t)(at / sizeof *target - 1);
}

static bool fail_in_file(void) {
    return FAIL(ERROR_UNAVAILABLE, "the temporary list of devices, in $TMPDIR: %s",
                strerror(errno));
}

static bool move_to_file(applicant_list *self) {
    if (self->file == NULL) {
        AUTO_FOLDER folder = folder_temporary();
        if (folder == NULL) {
            return false;
        }
        AUTO_TEXT path = text_format("%s/devices", folder);
        self->file = fopen(path, "w+e"); /* it outlives its name */
    }
    if (self->file == NULL || fwrite(self->recent.data, self->recent.size, 1, self->file) != 1 ||
        fflush(self->file) != 0) {
        return fail_in_file();
    }
    self->filed = self->count;
    self->recent.size = 0;
    return true;
}

bool applicants_add(applicant_list *self, const applicant *next) {
    entry added = {.record = (uint32_t)self->count++,
                   .board = index_of_board(self, &next->identity.board)};
    memcpy(added.id.bytes, next->identity.id, sizeof added.id);
    buffer_append(&self->order, &added, sizeof added);
    buffer_append(&self->recent, next, BOARD_START);
    buffer_append(&self->recent, (const uint8_t *)next + BOARD_END, RECORD_SIZE - BOARD_START);
    self->last = *next;
    return self->recent.size < MOST_IN_MEMORY || move_to_file(self);
}

static int by_id(const void *a, const void *b) {
    const entry *first = a;
    const entry *second = b;
    const int order = memcmp(&first->id, &second->id, sizeof first->id);
    return order != 0 ? order : (first->record > second->record) - (first->record < second->record);
}

void applicants_sort(applicant_list *self) {
    if (self->count != 0) {
        qsort(self->order.data, self->count, sizeof(entry), by_id);
    }
}

bool applicants_get(const applicant_list *self, size_t index, applicant *out) {
    const entry *which = (const entry *)self->order.data + index;
    uint8_t record[RECORD_SIZE];
    if (which->record >= self->filed) {
        memcpy(record, self->recent.data + (which->record - self->filed) * RECORD_SIZE,
               RECORD_SIZE);
    } else if (pread(fileno(self->file), record, RECORD_SIZE, (off_t)which->record * RECORD_SIZE) !=
               RECORD_SIZE) {
        return fail_in_file();
    }
    memcpy(out, record, BOARD_START);
    memcpy((uint8_t *)out + BOARD_END, record + BOARD_START, RECORD_SIZE - BOARD_START);
    out->identity.board = ((const board *)self->boards.data)[which->board];
    return true;
}

void applicants_free(applicant_list *self) {
    if (self->file != NULL) {
        (void)fclose(self->file);
    }
    buffer_free(&self->order);
    buffer_free(&self->boards);
    buffer_free(&self->recent);
    *self = (applicant_list){0};
}
