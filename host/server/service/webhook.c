#include "host/server/service/webhook.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <time.h>

#include "host/base/decode.h"
#include "host/fleet/events.h"
#include "host/image/keys/key.h"

enum {
    MIN_SECRET = 16,
    MAX_SECRET = 1024,
    POST_SECONDS = 10,
    CLAIM_SECONDS = 3 * POST_SECONDS + CLOCK_TOLERANCE,
    LONGEST_PAUSE = 512,
    REST_MILLISECONDS = 1000,
    STOP_MILLISECONDS = 100,
};

static bool is_http(CURLU *url) {
    char *scheme = NULL;
    const bool is = curl_url_get(url, CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK &&
                    (strcmp(scheme, "https") == 0 || strcmp(scheme, "http") == 0);
    curl_free(scheme);
    return is;
}

bool webhook_configure(webhook *self, const char *url, const char *secret_file) {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK || (self->url = curl_url()) == NULL ||
        (self->connections = curl_multi_init()) == NULL) {
        return FAIL(ERROR_INTERNAL, "cannot set up libcurl");
    }
    if (curl_url_set(self->url, CURLUPART_URL, url, 0) != CURLUE_OK || !is_http(self->url)) {
        return FAIL(ERROR_INPUT, "the webhook must be an https:// or http:// URL");
    }
    AUTO_BUFFER text = {0};
    if (!text_read(secret_file, MAX_SECRET, &text)) {
        return false;
    }
    self->secret = text_format("%s", text_trim((char *)text.data));
    return (strlen(self->secret) >= MIN_SECRET && strchr(self->secret, '\n') == NULL) ||
           FAIL(ERROR_INPUT, "%s: a webhook's secret is one line of at least %d characters",
                secret_file, MIN_SECRET);
}

/* The time is signed too, so that a receiver can refuse a post that was recorded earlier. */
static char *signature_header(const webhook *self, const buffer *body, int64_t now) {
    AUTO_TEXT message = text_format("%" PRId64 ".%s", now, (const char *)body->data);
    uint8_t mac[DIGEST_SIZE];
    if (EVP_Q_mac(NULL, "HMAC", NULL, "SHA256", NULL, self->secret, strlen(self->secret),
                  (const uint8_t *)message, strlen(message), mac, sizeof mac, NULL) == NULL) {
        openssl_fail("compute an HMAC");
        return NULL;
    }
    AUTO_TEXT digits = text_hex(mac, sizeof mac);
    return text_format("Pqboot-Signature: t=%" PRId64 ",sha256=%s", now, digits);
}

static size_t discard(const char *bytes, size_t size, size_t count, void *context) {
    (void)bytes;
    (void)context;
    return size * count;
}

/* As curl_easy_perform, but it gives up as soon as the server stops. */
static CURLcode perform(webhook *self, CURL *transfer) {
    int left = 1;
    CURLMcode state = curl_multi_add_handle(self->connections, transfer);
    while (state == CURLM_OK && !self->thread.stopping &&
           curl_multi_perform(self->connections, &left) == CURLM_OK && left != 0) {
        state = curl_multi_poll(self->connections, NULL, 0, STOP_MILLISECONDS, NULL);
    }
    const CURLMsg *ended = curl_multi_info_read(self->connections, &left);
    const CURLcode result = ended != NULL ? ended->data.result : CURLE_ABORTED_BY_CALLBACK;
    curl_multi_remove_handle(self->connections, transfer);
    return result;
}

static bool post(webhook *self, const buffer *body) {
    AUTO_TEXT signature = signature_header(self, body, time(NULL));
    if (signature == NULL) {
        return false;
    }
    struct curl_slist *headers =
        curl_slist_append(curl_slist_append(NULL, "Content-Type: application/json"), signature);
    CURL *transfer = curl_easy_init();
    if (headers == NULL || transfer == NULL) {
        out_of_memory();
    }
    curl_easy_setopt(transfer, CURLOPT_CURLU, self->url);
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(transfer, CURLOPT_USERAGENT, "pqboot");
    curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, (const char *)body->data);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT, (long)POST_SECONDS);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    const CURLcode result = perform(self, transfer);
    long status = 0;
    curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(transfer);
    curl_slist_free_all(headers);
    return status / 100 == 2 ||
           (result != CURLE_OK ? FAIL(ERROR_UNAVAILABLE, "%s", curl_easy_strerror(result))
                               : FAIL(ERROR_UNAVAILABLE, "the receiver answered %ld", status));
}

static int64_t pause_after(int64_t attempts) {
    int64_t seconds = 1;
    while (--attempts > 0 && seconds < LONGEST_PAUSE) {
        seconds *= 2;
    }
    return seconds;
}

static bool deliver(webhook *self, const claimed_event *event) {
    if (!post(self, &event->body)) {
        self->failed++;
        (void)event_put_off(&self->fleet, event, time(NULL) + pause_after(event->attempts));
        return false;
    }
    self->delivered++;
    failure_log_recovered(&self->failures);
    return event_forget(&self->fleet, event);
}

/* It rests after a failure too, so that a receiver in trouble gets one post a second at most. */
static int step(void *context) {
    webhook *self = context;
    claimed_event event = {0};
    const bool done = event_claim(&self->fleet, time(NULL), CLAIM_SECONDS, &event) &&
                      (event.attempts == 0 || deliver(self, &event));
    buffer_free(&event.body);
    if (!done && !self->thread.stopping) {
        failure_log_report(&self->failures);
    }
    return done && event.attempts != 0 ? 0 : REST_MILLISECONDS;
}

bool webhook_open(webhook *self, const char *location, server_log log) {
    self->thread = (worker){.step = step, .context = self};
    self->failures = (failure_log){.log = log, .activity = "the webhook"};
    return wakeup_open(&self->thread.wakeup) && fleet_open(&self->fleet, location, DB_SERVE) &&
           db_set_timeouts(self->fleet.db, (db_timeouts){1000 * POST_SECONDS, 1000 * POST_SECONDS});
}

void webhook_close(webhook *self) {
    wakeup_close(&self->thread.wakeup);
    fleet_close(&self->fleet);
    curl_multi_cleanup(self->connections);
    curl_url_cleanup(self->url);
    text_free(&self->secret);
}
