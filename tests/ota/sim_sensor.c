/* The simulated device as the client of a real server, under the sanitizers.
 *
 *     sim_sensor          writes `keys`, the device's records in `dev`, and v2.img
 *     sim_sensor PORT     updates that same device from the server on this port of loopback */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "host/image/keys/key_folder.h"
#include "host/provision/known.h"
#include "pqboot/udp_link.h"
#include "tests/ota/device.h"

static uint16_t port;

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
    FILE *file = fopen("v2.img", "wb");
    assert_true(file != NULL && fwrite(V2.data, V2.size, 1, file) == 1 && fclose(file) == 0);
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
    port = (uint16_t)strtoul(arguments[1], NULL, 10);
    return cmocka_run_group_tests(run, make_device, NULL);
}
