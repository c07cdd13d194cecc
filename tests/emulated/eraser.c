/* Erases a block of the secondary slot. Under the monitor it also asks for blocks that it may not.
 */
#include "client/flash.h"
#include "examples/console.h"
#include "pqboot/app.h"
#include "pqboot/app_board.h"
#include "pqboot/app_flash.h"

static uint32_t is_refused(uint32_t offset, uint32_t size) {
    return pqb_monitor_call(PQB_CALL_FLASH_ERASE_BLOCK, offset, size, 0, 0, 0).status ==
           PQB_ERR_APP_USAGE;
}

int main(void) {
    const pqb_layout *layout = pqb_app_flash_layout();
    const uint32_t slot = layout->secondary.offset;
    const uint32_t block = pqb_board.flash.block_size;
    print(pqb_app_flash_erase(slot, block) == PQB_OK ? "eraser: blocks " : "eraser: failed ");
    print_number(pqb_app_storage()->meter->blocks_erased);
    if (pqb_app_status()->handoff == PQB_HANDOFF_MONITOR) {
        print(", refusals ");
        print_number(is_refused(layout->journal.offset, block) + is_refused(slot - block, block) +
                     is_refused(slot + layout->sector_size, block) + is_refused(slot, 2 * block) +
                     is_refused(slot, 0));
    }
    print("\n");
    return 0;
}
