#include "lib/store/factory.h"

#include "lib/crypto/bytes.h"
#include "lib/format/layout.h"
#include "lib/store/bundles.h"
#include "lib/store/journal.h"
#include "pqboot/try.h"

pqb_err pqb_factory_write(const pqb_port *port, const pqb_source *bundle, const pqb_source *image) {
    const pqb_layout *layout = port->flash.layout;
    if (!pqb_layout_valid(layout) || bundle->size > layout->bundles[0].size) {
        return PQB_ERR_BOARD_LAYOUT;
    }
    if (image->size > pqb_layout_capacity(layout)) {
        return PQB_ERR_IMAGE_SIZE;
    }
    pqb_state state;
    pqb_bundle opened;
    pqb_image parsed;
    pqb_fill(&state, 0, sizeof state);
    PQB_TRY(pqb_bundle_open(&opened, bundle));
    PQB_TRY(pqb_bundles_describe(&opened, port->roots, &state.bundle));
    pqb_copy(state.product_class, opened.head.product_class, PQB_CLASS_SIZE);
    state.counter = opened.head.counter;
    if (pqb_image_peek(image, &parsed) == PQB_OK && parsed.counter > state.counter) {
        state.counter = parsed.counter;
    }

    pqb_device device = {0};
    pqb_device_init(&device, port, NULL);
    pqb_journal journal;
    if (pqb_journal_open(&journal, &device.storage, pqb_device_key(&device)) !=
        PQB_ERR_JOURNAL_EMPTY) {
        return PQB_ERR_FLASH_WRITE;
    }
    PQB_TRY(pqb_storage_copy(&device.storage, layout->bundles[0].offset, &opened.bytes));
    PQB_TRY(pqb_storage_copy(&device.storage, layout->primary.offset, image));
    /* Every bootloader reads this version, whichever one the device is given. */
    journal.major = PQB_RECORD_UNTAGGED;
    return pqb_journal_commit(&journal, &state);
}
