/* UART0, at the ROM's 115,200 baud, and the USB serial port. The one that the board's host is on
 * has the standard output and the input. */
#include <stdio.h>

#include "tests/esp32/model.h"

enum {
    UART_STATUS = 0x1C,
    UART_FIFO_SIZE = 128,
    UART_BYTE_TICKS = PLL_MHZ * 100000 / 1152,
    UART_STATE_C3 = 0x6C,
    UART_STATE_C6 = 0x70,

    USB_CONTROL = 4,
    USB_EVENTS = 8,
    USB_EVENTS_CLEAR = 0x14,
    USB_FRAME = 0x24,
    USB_FIFO_SIZE = 64,
    USB_FLUSH = 1 << 0,
    USB_HAS_ROOM = 1 << 1,
    USB_HAS_INPUT = 1 << 2,
    USB_FRAME_BEGAN = 1 << 1,

    /* A program that only polls the console for so long is taken to wait for input. */
    PATIENCE_MS = 150,
};

static uint64_t last_busy, last_poll, frame_seen;

void console_busy(void) {
    last_busy = model.time;
}

static void note_poll(void) {
    if (model.time - last_poll > MILLISECONDS(2)) {
        console_busy();
    }
    last_poll = model.time;
    if (model.time - last_busy > MILLISECONDS(PATIENCE_MS)) {
        model.state = WAITING;
    }
}

static size_t input_waiting(bool on_usb) {
    return on_usb == model.board.usb_host ? model.board.input_size : 0;
}

static uint8_t take_input(bool on_usb) {
    require(input_waiting(on_usb) != 0, "an empty console is read");
    console_busy();
    model.board.input_size--;
    return *model.board.input++;
}

static uint32_t uart_unsent(void) {
    const uint64_t end = model.digital.uart_empty_at;
    return end > model.time ? (uint32_t)((end - model.time - 1) / UART_BYTE_TICKS + 1) : 0;
}

void uart_drain(void) {
    spend(ON_CONSOLE, uart_unsent() != 0 ? model.digital.uart_empty_at - model.time : 0);
}

/* A program that polls again at once is waiting for the next byte to go. */
static void uart_poll(void) {
    static uint64_t instructions_at_last_poll, printed_at_last_poll;
    if (uart_unsent() != 0 && meter.printed == printed_at_last_poll &&
        meter.instructions - instructions_at_last_poll < 32) {
        spend(ON_CONSOLE, (model.digital.uart_empty_at - model.time - 1) % UART_BYTE_TICKS + 1);
    }
    instructions_at_last_poll = meter.instructions;
    printed_at_last_poll = meter.printed;
    note_poll();
}

static void uart_read(uint32_t base, uint32_t offset) {
    if (offset == 0) {
        REGISTER(base) = take_input(false);
    } else if (offset == UART_STATUS) {
        uart_poll();
        const size_t waiting = input_waiting(false);
        const uint32_t unsent = uart_unsent(); /* one of which has left the FIFO */
        REGISTER(base + offset) = 0xE000C000 | (unsent - (unsent != 0)) << 16 |
                                  (uint32_t)(waiting < UART_FIFO_SIZE ? waiting : UART_FIFO_SIZE);
    } else if (offset == (model.chip == &esp32c6_model ? UART_STATE_C6 : UART_STATE_C3)) {
        uart_poll();
        REGISTER(base + offset) = uart_unsent() != 0 ? 0x20 : 0;
    }
}

static void uart_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)old;
    if (offset != 0) {
        return;
    }
    uint64_t *end = &model.digital.uart_empty_at;
    rule(uart_unsent() <= UART_FIFO_SIZE, "the UART's FIFO overflows");
    *end = (*end > model.time ? *end : model.time) + UART_BYTE_TICKS;
    meter.printed++;
    console_busy();
    if (!model.board.usb_host) {
        putchar((uint8_t)REGISTER(base));
    }
}

const block_rules uart_rules = {uart_read, uart_written};

/* With no host, the first packet is never taken and the FIFO stays shut. */
static void usb_flush(void) {
    digital_state *digital = &model.digital;
    if (model.board.usb_host) {
        fwrite(digital->usb_packet, 1, digital->usb_waiting, stdout);
        digital->usb_waiting = 0;
    } else {
        digital->usb_flushed = true;
    }
}

static void usb_read(uint32_t base, uint32_t offset) {
    const uint64_t frame = model.board.usb_host ? model.time / MILLISECONDS(1) : 0;
    if (offset == 0) {
        REGISTER(base) = take_input(true);
    } else if (offset == USB_CONTROL) {
        note_poll();
        REGISTER(base + offset) = (model.digital.usb_flushed ? 0 : USB_HAS_ROOM) |
                                  (input_waiting(true) != 0 ? USB_HAS_INPUT : 0);
    } else if (offset == USB_EVENTS) {
        REGISTER(base + offset) |= frame != frame_seen ? USB_FRAME_BEGAN : 0;
    } else if (offset == USB_FRAME) {
        REGISTER(base + offset) = frame % 2048;
    }
}

static void usb_written(uint32_t base, uint32_t offset, uint32_t old) {
    (void)old;
    digital_state *digital = &model.digital;
    const uint32_t value = REGISTER(base + offset);
    if (offset == 0 && !digital->usb_flushed) {
        console_busy();
        digital->usb_packet[digital->usb_waiting++] = (uint8_t)value;
    } else if (offset == USB_EVENTS_CLEAR) {
        REGISTER(base + USB_EVENTS) &= ~value;
        frame_seen = model.board.usb_host ? model.time / MILLISECONDS(1) : 0;
    }
    if (digital->usb_waiting == USB_FIFO_SIZE ||
        (offset == USB_CONTROL && (value & USB_FLUSH) != 0)) {
        usb_flush();
    }
}

const block_rules usb_rules = {usb_read, usb_written};
