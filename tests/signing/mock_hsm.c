/* A command for --signer: signs standard input with the key $PQBOOT_KEY of a folder. */
#include <stdio.h>
#include <stdlib.h>

#include "host/keys/pem.h"
#include "host/util/file.h"

int main(int argc, char **argv) {
    const char *name = getenv("PQBOOT_KEY");
    const char *context = getenv("PQBOOT_CONTEXT");
    if (argc != 2 || name == NULL || context == NULL) {
        return 2;
    }
    AUTO_TEXT path = text_format("%s/%s.pem", argv[1], name);
    AUTO_BUFFER text = {0};
    AUTO_KEY key = file_read(path, 65536, &text) ? pem_decode(path, &text, NULL) : NULL;
    uint8_t input[128];
    const key_message message = {context, input, fread(input, 1, sizeof input, stdin)};
    AUTO_BUFFER signature = {0};
    const bool done = key != NULL && key_sign(key, &message, &signature) &&
                      fwrite(signature.data, signature.size, 1, stdout) == 1;
    return done ? 0 : 1;
}
