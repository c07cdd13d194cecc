#include "lib/store/ticket.h"

#include "lib/store/monotonic.h"
#include "lib/store/retention.h"

_Static_assert(sizeof(pqb_ticket) == PQB_RETAINED_TICKET_SIZE, "the seal follows the ticket");

/* A seal is made as an image's is, but the count of wakes stays outside Poly1305, so that the next
 * wake's seal takes only a MAC. The key and both seals share one start of the HMAC. */
typedef struct {
    pqb_hmac_state begun;
    uint8_t key[PQB_POLY1305_KEY_SIZE];
    struct {
        uint8_t program_tag[PQB_POLY1305_TAG_SIZE];
        uint8_t ticket_tag[PQB_POLY1305_TAG_SIZE];
        uint32_t used;
    } sealed;
    uint8_t seal[PQB_DERIVED_SIZE];
} sealer;

static void derive(const sealer *self, uint8_t out[PQB_DERIVED_SIZE], uint32_t sealed_size) {
    pqb_hmac_state hmac;
    pqb_copy(&hmac, &self->begun, sizeof hmac);
    pqb_hmac_update(&hmac, &self->sealed, sealed_size);
    pqb_hmac_final(&hmac, out);
}

/* The zeros keep what an earlier wake left on the stack from passing for a result. */
static void begin(sealer *self, const pqb_device *device) {
    pqb_fill(self, 0, sizeof *self);
    pqb_derive_begin(&self->begun, pqb_device_key(device), PQB_USE_TICKET);
    derive(self, self->key, 0);
}

/* Bytes that cannot be read count as zeros. */
static void absorb_watched(pqb_poly1305_state *poly1305, const pqb_device *device,
                           uint32_t offset) {
    const pqb_layout *layout = device->layout;
    _Alignas(4) uint8_t bytes[PQB_TICKET_WATCH_SIZE];
    pqb_fill(bytes, 0, sizeof bytes);
    if (offset <= layout->journal.offset + layout->journal.size - sizeof bytes ||
        offset <= layout->secondary.offset + layout->secondary.size - sizeof bytes) {
        (void)pqb_storage_read(&device->storage, offset, bytes, sizeof bytes);
    }
    pqb_poly1305_update(poly1305, bytes, sizeof bytes);
}

/* The program's tag is in place. */
static void make_seal(sealer *self, const pqb_device *device, const pqb_ticket *ticket) {
    pqb_poly1305_state poly1305;
    pqb_poly1305_init(&poly1305, self->key);
    /* Each place is read twice, since a glitch can make one reading show erased flash. */
    for (uint32_t i = 0; i < 2 * PQB_TICKET_WATCHES; i++) {
        absorb_watched(&poly1305, device, ticket->watched[i % PQB_TICKET_WATCHES]);
    }
    pqb_poly1305_update(&poly1305, ticket, offsetof(pqb_ticket, used));
    pqb_poly1305_final(&poly1305, self->sealed.ticket_tag);
    self->sealed.used = ticket->used;
    derive(self, self->seal, sizeof self->sealed);
}

static uint8_t *stored_seal(const pqb_device *device) {
    return pqb_retention_at(device, PQB_RETAINED_TICKET) + sizeof(pqb_ticket);
}

static void store(const sealer *self, const pqb_device *device, const pqb_ticket *ticket) {
    pqb_copy(pqb_retention_at(device, PQB_RETAINED_TICKET), ticket, sizeof *ticket);
    pqb_copy(stored_seal(device), self->seal, sizeof self->seal);
}

void pqb_ticket_begin_tag(pqb_poly1305_state *poly1305, const pqb_device *device) {
    sealer self;
    begin(&self, device);
    pqb_poly1305_init(poly1305, self.key);
    pqb_wipe(&self, sizeof self);
}

void pqb_ticket_issue(pqb_device *device, const pqb_ticket *ticket,
                      const uint8_t tag[PQB_POLY1305_TAG_SIZE]) {
    if (device->port->retention == NULL) {
        return;
    }
    sealer self;
    begin(&self, device);
    pqb_copy(self.sealed.program_tag, tag, PQB_POLY1305_TAG_SIZE);
    make_seal(&self, device, ticket);
    store(&self, device, ticket);
    pqb_wipe(&self, sizeof self);
}

void pqb_ticket_peek(const pqb_device *device, pqb_ticket *ticket) {
    const uint8_t *stored = pqb_retention_at(device, PQB_RETAINED_TICKET);
    pqb_fill(ticket, 0, sizeof *ticket);
    if (stored != NULL) {
        pqb_copy(ticket, stored, sizeof *ticket);
    }
}

/* What must hold besides the seal. It is asked before the program is read, and again after. */
__attribute__((noinline)) static pqb_verdict allows(const pqb_device *device,
                                                    const pqb_inputs *inputs,
                                                    const pqb_wake_ram *ram,
                                                    const pqb_ticket *ticket) {
    const pqb_port *port = device->port;
    const bool is_calm = inputs->cause == PQB_CAUSE_WAKE && !inputs->tamper && !inputs->recovery &&
                         inputs->threat == PQB_THREAT_LOW &&
                         port->shared->mailbox.magic != PQB_MAILBOX_MAGIC;
    const bool fits = ticket->size > PQB_WAKE_HEADER_SIZE && ticket->size <= ram->capacity &&
                      ticket->offset < pqb_layout_capacity(device->layout);
    return is_calm && fits && ticket->used < ticket->wakes &&
                   pqb_min(inputs->battery, PQB_BATTERY_FULL) < ticket->battery_limit &&
                   ticket->rank >= pqb_monotonic_rank(device) &&
                   (port->counter_read == NULL ||
                    ticket->counter >= port->counter_read(port->context, ticket->rank))
               ? PQB_VALID
               : PQB_INVALID;
}

/* The ticket is not yet authentic, so both ends of the copy are bounded here too. */
static void load_program(sealer *self, pqb_device *device, const pqb_wake_ram *ram,
                         const pqb_ticket *ticket) {
    const pqb_source slot = pqb_slot_at(device, device->layout->primary.offset);
    pqb_poly1305_state poly1305;
    device->meter.flash_read += ticket->size;
    (void)pqb_source_read(&slot, ticket->offset, ram->bytes, pqb_min(ticket->size, ram->capacity));
    pqb_poly1305_init(&poly1305, self->key);
    pqb_poly1305_update(&poly1305, ram->bytes, ticket->size);
    pqb_poly1305_final(&poly1305, self->sealed.program_tag);
}

static pqb_verdict is_linked_for(const pqb_wake_ram *ram) {
    pqb_wake_header header;
    return pqb_wake_header_read(ram->bytes, &header) && header.address == ram->address &&
                   header.xlen == ram->xlen
               ? PQB_VALID
               : PQB_INVALID;
}

/* A seal for the next wake would make a forged ticket good, so it is behind two checks. */
static pqb_verdict check_and_count(sealer *self, pqb_device *device, const pqb_inputs *inputs,
                                   const pqb_wake_ram *ram, pqb_ticket_pass *pass) {
    pqb_ticket *ticket = &pass->ticket;
    begin(self, device);
    load_program(self, device, ram, ticket);
    make_seal(self, device, ticket);
    if (pqb_equal(self->seal, stored_seal(device), sizeof self->seal) != PQB_VALID) {
        return PQB_INVALID;
    }
    pass->cleared = pqb_equal(stored_seal(device), self->seal, sizeof self->seal) &
                    allows(device, inputs, ram, ticket) & is_linked_for(ram);
    if (pass->cleared != PQB_VALID) {
        return PQB_INVALID;
    }
    self->sealed.used = ++ticket->used;
    derive(self, self->seal, sizeof self->sealed);
    store(self, device, ticket);
    return PQB_VALID;
}

pqb_verdict pqb_ticket_use(pqb_device *device, const pqb_inputs *inputs, const pqb_wake_ram *ram,
                           pqb_ticket_pass *pass) {
    uint32_t *request = &device->port->shared->app_state.wake;
    const bool asked = *request == PQB_WAKE_REQUEST;
    *request = 0;
    pass->cleared = PQB_INVALID;
    if (!asked) {
        return PQB_INVALID;
    }
    pqb_ticket_peek(device, &pass->ticket);
    if (allows(device, inputs, ram, &pass->ticket) != PQB_VALID) {
        return PQB_INVALID;
    }
    sealer self;
    const pqb_verdict verdict = check_and_count(&self, device, inputs, ram, pass);
    pqb_wipe(&self, sizeof self);
    if (verdict != PQB_VALID) {
        pqb_wipe(ram->bytes, pqb_min(pass->ticket.size, ram->capacity));
    }
    return verdict;
}
