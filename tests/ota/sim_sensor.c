/* The simulated device as the client of a real server, under the sanitizers.
 *
 *     sim_sensor          writes `keys`, the device's records in `dev`, v1.img and v2.img
 *     sim_sensor PORT     updates that same device from the server on this port of loopback
 *     sim_sensor URL      does so over HTTP, to whatever v2.img then is, and prints each request */
#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "host/base/file.h"
#include "host/image/keys/key_folder.h"
#include "host/provision/known.h"
#include "pqboot/http_link.h"
#include "pqboot/udp_link.h"
#include "tests/ota/device.h"

static uint16_t port;
static const char *url;

static void check_in(uint32_t block_size) {
    static pqb_udp_link udp;
    static const pqb_link *link;
    link = link != NULL ? link : pqb_udp_link_open(&udp, "127.0.0.1", port, NULL);
    assert_int_equal(check_in_over(link, (pqb_coap_settings){block_size, 2, 2, 8, 30000}), PQB_OK);
}

TEST(its_files_are_written) {
    assert_true(key_folder_save("keys", product_keys(0), NULL));
    assert_int_equal(mkdir("dev", 0700), 0);
    assert_true(identity_write("dev", expecting(V1).identity));
    assert_true(known_record("dev", sim.device.roots, FIRST_BUNDLE, V1));
    assert_true(file_write("v1.img", V1.data, V1.size, 0600) &&
                file_write("v2.img", V2.data, V2.size, 0600));
}

/* The response does not fit one small block. */
TEST(it_updates_itself_with_small_and_large_blocks) {
    const uint32_t sizes[] = {128, 1024};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        nor_replace(&sim.device.flash, SIM_LAYOUT->secondary, NULL, 0);
        restart(PQB_CAUSE_POWER_ON);
        check_in(sizes[i]);
        assert_int_equal(pqb_ota_download(&ota, &offer, 0), PQB_OK);
        assert_memory_equal(sim.device.flash.bytes + SIM_LAYOUT->secondary.offset, V2.data,
                            V2.size);
    }
    expect_boot(PQB_CAUSE_SOFTWARE, V2);
    assert_int_equal(sim_confirm(), PQB_OK);
    restart(PQB_CAUSE_SOFTWARE);
    check_in(1024);
    assert_int_equal(offer.size, 0);
}

static size_t take_reply(const char *bytes, size_t one, size_t size, pqb_http_request *request) {
    for (size_t i = 0; i < one * size; i++, request->reply_size++) {
        if (request->reply_size < request->reply_capacity) {
            request->reply[request->reply_size] = (uint8_t)bytes[i];
        }
    }
    return size;
}

static bool make_request(void *curl, pqb_http_request *request) {
    AUTO_TEXT whole = text_format("%s/%s", url, request->path);
    AUTO_TEXT range = text_format("Range:%s", request->range != NULL ? request->range : "");
    struct curl_slist *headers = curl_slist_append(NULL, range);
    long status = 0;
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, whole);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_reply);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, request);
    if (request->body != NULL) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, (long)request->body_size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    }
    const bool answered = curl_easy_perform(curl) == CURLE_OK;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_slist_free_all(headers);
    request->status = (uint32_t)status;
    printf("%s %s %ld\n", request->method, request->path, status);
    return answered;
}

static uint32_t no_time(void *context) {
    (void)context;
    return 0;
}

static void wake_and_check_in(const pqb_link *link) {
    restart(PQB_CAUSE_WAKE);
    assert_int_equal(sim_run(answer_mailbox, NULL), PQB_OK);
    assert_int_equal(check_in_over(link, (pqb_coap_settings)PQB_COAP_DEFAULTS), PQB_OK);
}

TEST(it_updates_itself_over_http) {
    CURL *curl = curl_easy_init();
    pqb_http_link http;
    const pqb_link *link = pqb_http_link_open(&http, make_request, no_time, NULL, curl);
    wake_and_check_in(link);
    assert_int_equal(pqb_ota_download(&ota, &offer, 0), PQB_OK);
    AUTO_BUFFER image = {0};
    assert_true(file_read("v2.img", CONTAINER_MAX_FILE, &image));
    expect_boot(PQB_CAUSE_SOFTWARE, span_of(&image));
    assert_int_equal(sim_confirm(), PQB_OK);
    /* A few of these may be full ones, at random. */
    for (int i = 0; i < 8; i++) {
        wake_and_check_in(link);
        assert_int_equal(offer.size, 0);
    }
    curl_easy_cleanup(curl);
}

/* The product is seeded, so the same steps make the same files each time. */
static int make_device(void **state) {
    (void)state;
    start_services();
    return V2.size == 0;
}

int main(int count, char **arguments) {
    const struct CMUnitTest prepare[] = {cmocka_unit_test(its_files_are_written)};
    const struct CMUnitTest run[] = {
        cmocka_unit_test(it_updates_itself_with_small_and_large_blocks)};
    if (count < 2) {
        return cmocka_run_group_tests(prepare, make_device, NULL);
    }
    const struct CMUnitTest over_http[] = {cmocka_unit_test(it_updates_itself_over_http)};
    if (strchr(arguments[1], ':') != NULL) {
        url = arguments[1];
        return cmocka_run_group_tests(over_http, make_device, NULL);
    }
    port = (uint16_t)strtoul(arguments[1], NULL, 10);
    return cmocka_run_group_tests(run, make_device, NULL);
}
