#include "lib/attest/short.h"

#include "lib/crypto/aead.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/chacha20.h"
#include "lib/format/claims.h"
#include "lib/store/retention.h"

/* What the server knows from the full check-in, and a short one cannot tell it. None of it follows
 * the battery or the threat level. */
typedef struct {
    uint8_t image[16]; /* the start of each digest */
    uint8_t bundle[16];
    uint8_t bootloader[3]; /* its version's major and minor numbers, and the port's revision */
    uint8_t trial;
    uint8_t rejections;
} binding;

typedef struct {
    _Alignas(4) uint8_t key[PQB_CHAIN_KEY_SIZE]; /* of the next step */
    uint8_t order_key[PQB_CHAIN_KEY_SIZE];       /* of the last, while `unanswered` is not 0 */
    binding bound;
    uint8_t time[4];
    uint8_t made; /* short check-ins */
    uint8_t unanswered;
    uint8_t replaced; /* whether the last request took the place of one that was not sent */
} chain;
_Static_assert(sizeof(chain) <= PQB_RETAINED_CHECKIN_SIZE, "it must fit");
_Static_assert(sizeof(chain) <= 111, "its MAC would take one more block of SHA-256");

static pqb_short_slot *slot_of(const pqb_service *service) {
    return &service->store->device->port->shared->app_state.short_checkin;
}

static void describe_binding(const pqb_service *service, binding *bound) {
    const pqb_state *state = pqb_store_state(service->store);
    pqb_copy(bound->image, state->image.sha256, sizeof bound->image);
    pqb_copy(bound->bundle, state->bundle.digest, sizeof bound->bundle);
    bound->bootloader[0] = PQB_BOOTLOADER_VERSION.major;
    bound->bootloader[1] = PQB_BOOTLOADER_VERSION.minor;
    bound->bootloader[2] = (uint8_t)service->store->device->port->revision;
    bound->trial = service->status->trial;
    bound->rejections = state->rejection.count;
}

static void describe_status(const pqb_service *service, pqb_short_status *out) {
    const pqb_state *state = pqb_store_state(service->store);
    const pqb_status *status = service->status;
    pqb_fill(out, 0, sizeof *out);
    out->battery = (uint8_t)(status->battery - status->battery % (uint32_t)PQB_BATTERY_BAND);
    out->threat = (uint8_t)pqb_store_threat(service->store, service->inputs->threat);
    out->stored_threat = state->threat;
    out->raised = state->raised;
    pqb_store_le16(out->last_failure, state->last_failure);
    out->faults = status->faults.count;
    out->mode = status->mode;
}

/* All that outdates a request when it changes. The mode does not, since each audit changes it. Nor
 * need the image and the bundle be here: the slot is zeroed for others. */
static void summarise(const pqb_service *service, uint8_t summary[PQB_SHORT_SUMMARY_SIZE]) {
    _Static_assert(offsetof(pqb_short_status, reserved) + 2 <= PQB_SHORT_SUMMARY_SIZE &&
                       PQB_SHORT_SUMMARY_SIZE <= offsetof(pqb_short_status, mode),
                   "the summary is the start of a status");
    pqb_short_status status;
    describe_status(service, &status);
    status.reserved[0] = service->status->trial;
    status.reserved[1] = pqb_store_state(service->store)->rejection.count;
    pqb_copy(summary, &status, PQB_SHORT_SUMMARY_SIZE);
}

static bool load(const pqb_service *service, chain *self) {
    binding now;
    describe_binding(service, &now);
    return pqb_retention_load(service->store->device, PQB_RETAINED_CHECKIN, self, sizeof *self) &&
           pqb_equal(&self->bound, &now, sizeof now) == PQB_VALID;
}

static void store(const pqb_service *service, const chain *self) {
    pqb_retention_store(service->store->device, PQB_RETAINED_CHECKIN, self, sizeof *self);
}

static void empty_slot(const pqb_service *service, uint32_t state) {
    pqb_short_slot *slot = slot_of(service);
    pqb_wipe(&slot->exchange, sizeof slot->exchange);
    slot->state = state;
}

void pqb_chain_begin(const pqb_service *service, const uint8_t key[PQB_CHAIN_KEY_SIZE],
                     const pqb_response *response) {
    chain self;
    pqb_fill(&self, 0, sizeof self);
    pqb_copy(self.key, key, sizeof self.key);
    pqb_copy(self.time, response->time, sizeof self.time);
    describe_binding(service, &self.bound);
    store(service, &self);
    pqb_wipe(&self, sizeof self);
    pqb_copy(&slot_of(service)->offer, &response->offer, sizeof response->offer);
    empty_slot(service, PQB_SHORT_WANTED);
}

void pqb_chain_end(const pqb_service *service) {
    pqb_retention_wipe(service->store->device, PQB_RETAINED_CHECKIN);
    empty_slot(service, PQB_SHORT_NONE);
}

static bool open_order(const pqb_service *service, const chain *self, pqb_short_order *order) {
    pqb_short_response response;
    uint8_t nonce[PQB_AEAD_NONCE_SIZE] = {0};
    pqb_copy(&response, slot_of(service)->exchange.message, sizeof response);
    pqb_copy(nonce, response.nonce, sizeof response.nonce);
    pqb_copy(order, &response.reply.order, sizeof *order);
    return self->unanswered != 0 &&
           pqb_aead_decrypt(self->order_key, nonce, "", 0, (uint8_t *)order, sizeof *order,
                            response.reply.order_tag) == PQB_VALID &&
           (order->threat < PQB_THREAT_COUNT || order->threat == PQB_THREAT_UNCHANGED);
}

/* False if the chain ends with it. A raise since the request voids only the order's threat level:
 * the rest must count all the same, or an alarm would bring a full check-in nearer. */
static bool take_order(const pqb_service *service, chain *self, pqb_err *result) {
    pqb_short_order order;
    if (!open_order(service, self, &order)) {
        return true;
    }
    pqb_wipe(self->order_key, sizeof self->order_key);
    pqb_copy(self->time, order.time, sizeof self->time);
    self->unanswered = 0;
    if (pqb_store_take_unraised(service->store)) {
        *result = pqb_store_set_threat(service->store, order.threat);
    }
    return !order.come;
}

/* False if this check-in is to be full. One request may replace another, and count for nothing. */
static bool count(chain *self, bool replaces, uint8_t coin) {
    self->replaced = replaces && !self->replaced && self->unanswered != 0;
    if (self->replaced) {
        return true;
    }
    return self->unanswered++ < PQB_CHAIN_UNANSWERED && self->made++ < PQB_CHAIN_MOST_SHORT &&
           coin % PQB_CHAIN_ODDS != 0;
}

/* The chain has moved on by now, so no reset can make a step's keys seal twice. */
static void release_request(const pqb_service *service, const chain *self,
                            const pqb_chain_step *step) {
    static const uint8_t zeros[PQB_AEAD_NONCE_SIZE];
    pqb_short_slot *slot = slot_of(service);
    pqb_short_request request;
    pqb_copy(request.pseudonym, step->pseudonym, sizeof request.pseudonym);
    describe_status(service, &request.status);
    pqb_copy(request.status.time, self->time, sizeof self->time);
    pqb_aead_encrypt(step->request_key, zeros, "", 0, (uint8_t *)&request.status,
                     sizeof request.status, request.tag);
    pqb_store_mark_unraised(service->store);
    empty_slot(service, PQB_SHORT_WANTED);
    pqb_copy(slot->exchange.message, &request, sizeof request);
    pqb_copy(slot->exchange.key, step->response_key, sizeof slot->exchange.key);
    summarise(service, slot->exchange.summary);
    pqb_barrier();
    slot->state = PQB_SHORT_READY;
}

static bool prepare(const pqb_service *service, chain *self, bool replaces) {
    static const uint8_t zeros[PQB_CHACHA20_NONCE_SIZE];
    _Alignas(4) pqb_chain_step step;
    pqb_fill(&step, 0, sizeof step);
    pqb_chacha20(self->key, zeros, 1, (uint8_t *)&step, sizeof step);
    const bool is_short = count(self, replaces, step.coin);
    if (is_short) {
        pqb_copy(self->key, step.next, sizeof self->key);
        pqb_copy(self->order_key, step.order_key, sizeof self->order_key);
        store(service, self);
        release_request(service, self, &step);
    }
    pqb_wipe(&step, sizeof step);
    return is_short;
}

/* Says in the slot whether its request still tells the truth, and returns the slot's state. */
static uint32_t review(const pqb_service *service) {
    pqb_short_slot *slot = slot_of(service);
    uint32_t state = slot->state;
    if (state == PQB_SHORT_READY || state == PQB_SHORT_OUTDATED) {
        uint8_t now[PQB_SHORT_SUMMARY_SIZE];
        summarise(service, now);
        slot->state = state = pqb_equal(now, slot->exchange.summary, sizeof now) == PQB_VALID
                                  ? PQB_SHORT_READY
                                  : PQB_SHORT_OUTDATED;
    }
    return state;
}

pqb_err pqb_short_serve(const pqb_service *service, pqb_short_need need) {
    const uint32_t state = review(service);
    const bool has_order = state == PQB_SHORT_ANSWERED;
    const bool replaces = state == PQB_SHORT_OUTDATED && need == PQB_SHORT_NOW;
    const bool prepares = (has_order || replaces || state == PQB_SHORT_WANTED) &&
                          need != PQB_SHORT_ORDER_ONLY && service->status->may_check_in;
    if (!has_order && !prepares) {
        return PQB_OK;
    }
    chain self;
    pqb_err result = PQB_OK;
    bool goes_on = load(service, &self) && (!has_order || take_order(service, &self, &result));
    if (goes_on && prepares) {
        goes_on = prepare(service, &self, replaces);
    } else if (goes_on) {
        store(service, &self);
        empty_slot(service, PQB_SHORT_WANTED);
    }
    if (!goes_on) {
        pqb_chain_end(service);
    }
    pqb_wipe(&self, sizeof self);
    return result;
}
