#include "host/emulator/machine.h"

#include <inttypes.h>
#include <string.h>

#include "host/provision/contents.h"

/* OPTION(words, "-name", format, ...) */
#define OPTION(words, name, ...) add_option(words, name, text_format(__VA_ARGS__))

static const char *const drives[] = {
    [QEMU_DRIVE_PFLASH0] = "if=pflash,unit=0",
    [QEMU_DRIVE_PFLASH1] = "if=pflash,unit=1",
    [QEMU_DRIVE_MTD] = "if=mtd",
};

static void add_word(buffer *words, const char *word) {
    buffer_append(words, word, strlen(word) + 1);
}

static void add_option(buffer *words, const char *name, char *new_value) {
    AUTO_TEXT value = new_value;
    add_word(words, name);
    add_word(words, value);
}

void machine_options(const board *target, int folder, buffer *words) {
    const qemu_machine *machine = &target->qemu;
    AUTO_TEXT path = text_format("/proc/self/fd/%d", folder);
    const uint32_t ram_kib = target->ram.size / 1024;
    add_word(words, target->xlen == 64 ? "qemu-system-riscv64" : "qemu-system-riscv32");
    OPTION(words, "-M", "type=%s,memory-backend=ram%s", machine->machine,
           machine->start_in_flash ? ",start-in-flash=on" : "");
    if (machine->cpu[0] != '\0') {
        OPTION(words, "-cpu", "%s", machine->cpu);
    }
    OPTION(words, "-m", "%" PRIu32 "K", ram_kib);
    OPTION(words, "-object",
           "memory-backend-file,id=ram,share=on,size=%" PRIu32 "K,mem-path=%s/" DEVICE_RAM, ram_kib,
           path);
    if (!board_boots_from_flash(target)) {
        OPTION(words, "-device", "loader,force-raw=on,file=%s/" DEVICE_ROM ",addr=0x%" PRIx32, path,
               target->boot_address);
    }
    OPTION(words, "-drive", "%s,format=raw,file=%s/" DEVICE_FLASH, drives[machine->flash], path);
    OPTION(words, "-drive", "%s,format=raw,file=%s/" DEVICE_FUSES, drives[machine->fuses], path);
    if (machine->watchdog_slot != 0) {
        OPTION(words, "-device", "i6300esb,addr=0x%" PRIx32, machine->watchdog_slot);
    }
}

void machine_link_options(const board *target, buffer *words) {
    if (target->qemu.link == QEMU_LINK_PCI) {
        /* Its timeouts follow the real-time clock, which "rt" keeps from being stepped. */
        OPTION(words, "-device", "pci-serial,chardev=link,addr=0x%" PRIx32, target->qemu.link_slot);
        OPTION(words, "-rtc", "clock=rt");
    } else {
        /* Its timeouts follow the core's timer, so an idle core must wait in real time. */
        OPTION(words, "-serial", "chardev:link");
        OPTION(words, "-icount", "sleep=on");
    }
}
