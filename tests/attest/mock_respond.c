/* mock_respond KEYS RAM TOKEN: answers the check-in in the mailbox of a sleeping qemu-virt device,
 * whose RAM is that file. The response goes in the application's state, and the token in TOKEN. */
#include <stdio.h>
#include <string.h>

#include "host/base/file.h"
#include "host/image/keys/key_folder.h"
#include "lib/crypto/bytes.h"
#include "ports/qemu-virt/map.h"
#include "pqboot/mailbox.h"
#include "tests/attest/mock_server.h"

static bool respond(const char *keys_path, const char *ram_path, const char *token_path) {
    const pqb_response answer = {PQB_CHECKIN_VERSION, 1, PQB_THREAT_LOW, .offer = {.size = 1234}};
    AUTO_KEY_SET keys = {0};
    AUTO_BUFFER ram = {0};
    mock_exchange exchange;
    if (!key_folder_load_private(keys_path, KEYS_SERVER, (passphrase_source){0}, &keys) ||
        !file_read(ram_path, VIRT_RAM_SIZE, &ram) || ram.size != VIRT_RAM_SIZE) {
        return false;
    }
    pqb_shared *shared = (pqb_shared *)(ram.data + (VIRT_SHARED - VIRT_RAM));
    if (!mock_serve(&keys, (span){shared->mailbox.data, shared->mailbox.size}, &answer,
                    &exchange)) {
        return FAIL(ERROR_REFUSED, "the request does not open");
    }
    memcpy(shared->app_state.bytes, exchange.response, sizeof exchange.response);
    return file_write(token_path, exchange.plain + 2, pqb_load_le16(exchange.plain), 0600) &&
           file_write(ram_path, ram.data, ram.size, 0600);
}

int main(int argc, char **argv) {
    if (argc == 4 && respond(argv[1], argv[2], argv[3])) {
        return 0;
    }
    fprintf(stderr, "mock_respond: %s\n", error_message());
    return 1;
}
