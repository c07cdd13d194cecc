#include "lib/recovery/recovery.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/sha256.h"
#include "lib/format/cbor_reader.h"
#include "lib/recovery/recovery_list.h"
#include "lib/recovery/recovery_upload.h"

/* The header's bytes. The first holds the version, less one, in bits 3 and 4, over the operation.
 */
enum {
    AT_OPERATION = 0,
    AT_FLAGS = 1,
    AT_LENGTH = 2,
    AT_GROUP = 4,
    AT_COMMAND = 7,

    READ = 0,
    WRITE = 2, /* a response's operation is its request's, plus one */
    OPERATION_MASK = 0x07,
    VERSION_2 = 0x08,
    VERSION_LATER = 0x10,
};

#define COMMAND(group, id, operation) ((group) << 16 | (id) << 8 | (operation))

/* MCUmgr's general result codes, which both versions of SMP allow. */
typedef enum {
    RC_OK = 0,
    RC_UNKNOWN = 1,
    RC_INVALID = 3,
    RC_NO_ENTRY = 5,
    RC_BAD_STATE = 6,
    RC_MESSAGE_SIZE = 7,
    RC_NOT_SUPPORTED = 8,
    RC_CORRUPT = 9,
    RC_TOO_NEW = 13,
} result_code;

enum {
    FIELD_ECHO,
    FIELD_OFFSET,
    FIELD_LENGTH,
    FIELD_DATA,
    FIELD_HASH,
    FIELD_SLOT,
    FIELD_COUNT,
};

static const struct {
    char key[sizeof "data"];
    uint8_t type;
} known_fields[FIELD_COUNT] = {
    [FIELD_ECHO] = {"d", PQB_CBOR_TEXT},         [FIELD_OFFSET] = {"off", PQB_CBOR_UNSIGNED},
    [FIELD_LENGTH] = {"len", PQB_CBOR_UNSIGNED}, [FIELD_DATA] = {"data", PQB_CBOR_BYTES},
    [FIELD_HASH] = {"hash", PQB_CBOR_BYTES},     [FIELD_SLOT] = {"slot", PQB_CBOR_UNSIGNED},
};

/* What lies in the scratch. Admission overwrites it all. */
typedef struct __attribute__((may_alias)) {
    pqb_writer writer;
    pqb_cbor_field fields[FIELD_COUNT];
    pqb_smp_packet request;
    pqb_smp_packet response;
} buffers;
_Static_assert(sizeof(buffers) + _Alignof(buffers) <= PQB_BLOCK_SIZE,
               "recovery needs no RAM of its own");

typedef struct {
    pqb_upload upload;
    pqb_cbor_writer out;
    uint32_t prompt_size;
    uint8_t header[PQB_SMP_HEADER_SIZE];
    uint16_t reason; /* why the request failed, if a pqb_err says so */
    bool active;     /* the primary slot holds an admitted image */
    bool reset;
} server;

static void put_number(pqb_cbor_writer *out, const char *key, uint32_t value) {
    pqb_cbor_put_text(out, key);
    pqb_cbor_put_unsigned(out, value);
}

static result_code answer_nothing(server *self) {
    pqb_cbor_put_map(&self->out, 0);
    return RC_OK;
}

static result_code refuse(server *self, pqb_err reason) {
    self->reason = (uint16_t)reason;
    return reason == PQB_ERR_FLASH_READ || reason == PQB_ERR_FLASH_WRITE ? RC_UNKNOWN : RC_CORRUPT;
}

static result_code echo(server *self, const pqb_cbor_field *text) {
    if (!text->found) {
        return RC_INVALID;
    }
    pqb_cbor_put_map(&self->out, 1);
    pqb_cbor_put_text(&self->out, "r");
    pqb_cbor_put_head(&self->out, PQB_CBOR_TEXT, text->value);
    pqb_cbor_put_raw(&self->out, text->bytes, text->value);
    return RC_OK;
}

static result_code tell_parameters(server *self) {
    pqb_cbor_put_map(&self->out, 2);
    put_number(&self->out, "buf_size", PQB_SMP_MAX_MESSAGE);
    put_number(&self->out, "buf_count", 1);
    return RC_OK;
}

static bool list(server *self, const uint8_t *wanted) {
    return pqb_recovery_list(&self->out, self->upload.updater->device, self->active,
                             self->upload.outcome == PQB_OK, wanted);
}

/* Test and confirm change nothing: an accepted upload is pending, and only its trial confirms it.
 */
static result_code write_state(server *self, const pqb_cbor_field *hash) {
    if (hash->value != 0 && hash->value != PQB_SHA256_SIZE) {
        return RC_INVALID;
    }
    return list(self, hash->value != 0 ? hash->bytes : NULL) ? RC_OK : RC_NO_ENTRY;
}

/* A part that is not the next gets the offset that is, or the failure that ended the upload. */
static result_code take_part(server *self, const pqb_cbor_field *fields) {
    pqb_upload *upload = &self->upload;
    const uint32_t offset = fields[FIELD_OFFSET].value;
    if (!fields[FIELD_OFFSET].found || !fields[FIELD_DATA].found ||
        (offset == 0 && fields[FIELD_LENGTH].value == 0)) {
        return RC_INVALID;
    }
    if (offset == 0) {
        if (!pqb_upload_allowed(upload->updater)) {
            return RC_BAD_STATE;
        }
        pqb_upload_begin(upload, fields[FIELD_LENGTH].value);
    }
    if (offset == upload->received) {
        const uint32_t size = fields[FIELD_DATA].value;
        pqb_upload_add(upload, fields[FIELD_DATA].bytes, size);
        /* Clients wait as little as 200 ms. One that sends an empty part asks for the verdict. */
        if (size == 0 || upload->size <= self->prompt_size) {
            pqb_upload_admit(upload);
        }
    }
    if (upload->outcome != PQB_NO_FAILURE && upload->outcome != PQB_OK) {
        return refuse(self, upload->outcome);
    }
    pqb_cbor_put_map(&self->out, 1);
    put_number(&self->out, "off", upload->received);
    return RC_OK;
}

static result_code erase(server *self, const pqb_cbor_field *slot) {
    if (slot->found && slot->value != 1) {
        return RC_INVALID;
    }
    if (!pqb_upload_allowed(self->upload.updater)) {
        return RC_BAD_STATE;
    }
    const pqb_err result = pqb_upload_erase(&self->upload);
    return result == PQB_OK ? answer_nothing(self) : refuse(self, result);
}

static result_code perform(server *self, const pqb_cbor_field *fields) {
    const uint8_t *header = self->header;
    switch (COMMAND(pqb_smp_load16(header + AT_GROUP), (uint32_t)header[AT_COMMAND],
                    header[AT_OPERATION] & WRITE)) {
    case COMMAND(0, 0, READ):
    case COMMAND(0, 0, WRITE):
        return echo(self, &fields[FIELD_ECHO]);
    case COMMAND(0, 1, WRITE): /* the console's echo, of which there is none to turn off */
        return answer_nothing(self);
    case COMMAND(0, 5, WRITE):
        self->reset = true;
        return answer_nothing(self);
    case COMMAND(0, 6, READ):
        return tell_parameters(self);
    case COMMAND(1, 0, READ):
        (void)list(self, NULL); /* an empty list is an answer too */
        return RC_OK;
    case COMMAND(1, 0, WRITE):
        return write_state(self, &fields[FIELD_HASH]);
    case COMMAND(1, 1, WRITE):
        return take_part(self, fields);
    case COMMAND(1, 5, WRITE):
        return erase(self, &fields[FIELD_SLOT]);
    default:
        return RC_NOT_SUPPORTED;
    }
}

static result_code handle(server *self, buffers *io, uint32_t size) {
    const uint8_t *body = pqb_smp_message(&io->request) + PQB_SMP_HEADER_SIZE;
    const uint32_t body_size = pqb_smp_load16(self->header + AT_LENGTH);
    if (self->header[AT_OPERATION] & VERSION_LATER) {
        self->header[AT_OPERATION] |= VERSION_2;
        return RC_TOO_NEW;
    }
    if (size > PQB_SMP_MAX_MESSAGE) {
        return RC_MESSAGE_SIZE;
    }
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        io->fields[i] = (pqb_cbor_field){.key = known_fields[i].key,
                                         .type = (pqb_cbor_type)known_fields[i].type};
    }
    if (body_size > size - PQB_SMP_HEADER_SIZE ||
        (body_size != 0 && !pqb_cbor_read_map(body, body_size, io->fields, FIELD_COUNT))) {
        return RC_INVALID;
    }
    const result_code code = perform(self, io->fields);
    return self->out.overflow ? RC_MESSAGE_SIZE : code;
}

static const char *name_of(uint16_t reason) {
#define REASON_NUMBER(symbol, number, name, explanation) number,
#define REASON_NAME(symbol, number, name, explanation) name "\0"
    static const uint16_t numbers[] = {PQB_ADMISSION_REASONS(REASON_NUMBER)};
    const char *name = PQB_ADMISSION_REASONS(REASON_NAME);
    for (uint32_t i = 0; i < sizeof numbers / sizeof numbers[0] && numbers[i] != reason; i++) {
        while (*name++ != '\0') {
        }
    }
    return name;
}

static void put_error(server *self, result_code code) {
    self->out.size = 0;
    self->out.overflow = false;
    pqb_cbor_put_map(&self->out, self->reason != PQB_NO_FAILURE ? 2 : 1);
    put_number(&self->out, "rc", code);
    if (self->reason != PQB_NO_FAILURE) {
        pqb_cbor_put_text(&self->out, "rsn");
        pqb_cbor_put_text(&self->out, name_of(self->reason));
    }
}

/* Answers the request in `io` with a message there, and returns that message's size. */
static uint32_t answer(server *self, buffers *io, uint32_t size) {
    uint8_t *response = pqb_smp_message(&io->response);
    uint8_t *header = self->header;
    pqb_copy(header, pqb_smp_message(&io->request), PQB_SMP_HEADER_SIZE);
    self->out = (pqb_cbor_writer){.out = response + PQB_SMP_HEADER_SIZE,
                                  .capacity = PQB_SMP_MAX_MESSAGE - PQB_SMP_HEADER_SIZE};
    self->reason = PQB_NO_FAILURE;
    const result_code code = handle(self, io, size);
    if (code != RC_OK) {
        put_error(self, code);
    }
    header[AT_OPERATION] = (uint8_t)((header[AT_OPERATION] & (VERSION_2 | WRITE)) + 1);
    header[AT_FLAGS] = 0;
    pqb_smp_store16(header + AT_LENGTH, self->out.size);
    pqb_copy(response, header, PQB_SMP_HEADER_SIZE);
    return PQB_SMP_HEADER_SIZE + self->out.size;
}

void pqb_recovery_serve(pqb_updater *updater, const pqb_serial *serial) {
    uint8_t *block =
        updater->device->scratch->block; /* on a 64-bit host, not aligned for pointers */
    buffers *io = (buffers *)(block + -(uintptr_t)block % _Alignof(buffers));
    server self = {.upload = {.updater = updater, .writer = &io->writer},
                   .prompt_size = serial->prompt_size,
                   .active = pqb_upload_allowed(updater) &&
                             pqb_store_state(updater->store)->image.size != 0};
    uint32_t size = 0;
    while (!self.reset && (size = pqb_smp_receive(serial, &io->request)) != 0) {
        /* Answering a response would never end, on a line that echoes. */
        const int operation = pqb_smp_message(&io->request)[AT_OPERATION] & OPERATION_MASK;
        if (operation == READ || operation == WRITE) {
            pqb_smp_send(serial, &io->response, answer(&self, io, size));
        }
    }
    pqb_upload_admit(&self.upload);
}
