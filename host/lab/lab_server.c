#include "host/lab/lab_server.h"

#include "host/fleet/enrolment.h"
#include "host/fleet/publish.h"

static bool enrol(const char *database, const char *device) {
    AUTO_FLEET records = {0};
    AUTO_APPLICANTS applicants = {0};
    enroll_result result;
    return applicants_read(device, &applicants) && fleet_open(&records, database, DB_CREATE) &&
           fleet_enroll(&records, &(enroll_request){.list = &applicants}, &result);
}

/* If this fails the device gets no answer, and says so. */
static void *serve(void *context) {
    lab_server *self = context;
    (void)server_run(&self->server, &self->stopping);
    error_clear();
    return NULL;
}

bool lab_server_open(lab_server *self, const char *folder, const key_set *keys,
                     const char *device) {
    self->keys = text_format("%s/keys", folder);
    self->database = text_format("%s/fleet.db", folder);
    const server_config config = {.database = self->database,
                                  .address = "127.0.0.1:0",
                                  .key_folder = self->keys,
                                  .threads = 1};
    if (!key_folder_save(self->keys, keys, NULL) || !enrol(self->database, device) ||
        !server_open(&self->server, &config)) {
        return false;
    }
    self->is_started = true;
    if (!server_start(&self->server)) {
        return false;
    }
    self->has_thread = pthread_create(&self->thread, NULL, serve, self) == 0;
    return self->has_thread || FAIL(ERROR_UNAVAILABLE, "cannot start the server's thread");
}

bool lab_server_release(const lab_server *self, const buffer *image) {
    AUTO_FLEET records = {0};
    release_subject subject;
    const publish_request request = {
        .subjects = &subject, .count = 1, .terms = {.state = RELEASE_OFFERED, .percent = 100}};
    return release_subject_verify("the image", span_of(image), self->keys, &subject) &&
           fleet_open(&records, self->database, DB_CREATE) &&
           fleet_publish(&records, &request, NULL);
}

void lab_server_close(lab_server *self) {
    self->stopping = 1;
    if (self->has_thread) {
        pthread_join(self->thread, NULL);
    }
    if (!self->is_started || server_stop(&self->server)) {
        server_close(&self->server);
    }
    text_free(&self->keys);
    text_free(&self->database);
}
