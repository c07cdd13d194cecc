/* Takes the board through each kind of reset, and checks at each what should have lasted. */
#include "examples/console.h"
#include "lib/crypto/bytes.h"
#include "lib/format/layout.h"
#include "tests/conformance/conformance.h"

#define MAGIC 0x31464E43U

/* It lies in the shared pages. */
typedef struct {
    uint32_t magic;
    uint32_t resets;
    uint32_t passed;
    uint32_t failed;
} progress;

static progress *so_far(void) {
    return (progress *)pqb_this_port.shared->app_state.bytes;
}

bool check(const char *claim, bool holds) {
    ++*(holds ? &so_far()->passed : &so_far()->failed);
    print(holds ? "ok: " : "FAILED: ");
    print(claim);
    print("\n");
    return holds;
}

static _Noreturn void finish(const progress *result) {
    print("conformance: ");
    print_number(result->passed);
    print(" passed, ");
    print_number(result->failed);
    print(" failed\n");
    pqb_stop_power_off();
}

static bool is_complete(const pqb_port *port) {
    const pqb_flash *flash = &port->flash;
    return (flash->mapped != NULL || flash->read != NULL) && flash->write != NULL &&
           flash->erase != NULL && flash->layout != NULL && port->fault != NULL &&
           port->power_off != NULL && port->secret != NULL && port->roots != NULL &&
           port->handoff != NULL && port->watchdog_start != NULL && port->watchdog_feed != NULL &&
           port->watchdog_stop != NULL && port->reset != NULL && port->sleep != NULL;
}

static void check_identity(const pqb_port *port) {
    check("the secret is not blank", !pqb_all(port->secret, port->secret[0], PQB_SECRET_SIZE));
    check("there is a root key", port->roots[0].set == 1 || port->roots[0].set == 2);
    check("the hand-off is known", *port->handoff < PQB_HANDOFF_COUNT);
    check("the mailbox is in the shared pages", port->mailbox == &pqb_this_port.shared->mailbox);
    if (port->instructions != NULL) {
        const uint32_t before = port->instructions(port->context);
        check("instructions are counted", port->instructions(port->context) > before);
    }
}

static void fill(uint8_t *bytes, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        bytes[i] = pattern_at(i);
    }
}

static bool filled(const volatile uint8_t *bytes, uint32_t size) {
    uint32_t i = 0;
    while (i < size && bytes[i] == pattern_at(i)) {
        i++;
    }
    return i == size;
}

static void power_on(const pqb_port *port) {
    *so_far() = (progress){.magic = MAGIC};
    if (!check("the port has every required member", is_complete(port)) ||
        !check("the layout is valid", pqb_layout_valid(port->flash.layout))) {
        finish(so_far());
    }
    check_identity(port);
    check_flash();
    if (port->load != NULL) {
        const uint32_t capacity = pqb_layout_capacity(port->flash.layout);
        fill(port->load, capacity);
        check("the load RAM holds a whole slot", filled(port->load, capacity));
    }
    fill(pqb_this_port.shared->mailbox.data, PQB_MAILBOX_CAPACITY);
    if (port->retention != NULL) {
        fill(port->retention, PQB_RETENTION_SIZE);
    }
}

static void check_reset(const pqb_port *port, const char *claim, bool cause_is_right) {
    check(claim, cause_is_right);
    check("the mailbox outlasts it",
          filled(pqb_this_port.shared->mailbox.data, PQB_MAILBOX_CAPACITY));
    if (port->retention != NULL) {
        check("retention RAM outlasts it", filled(port->retention, PQB_RETENTION_SIZE));
    }
    check_flash_kept();
}

static _Noreturn void starve_watchdog(void) {
    if (expect_watchdog != NULL) {
        expect_watchdog();
    }
    print("waiting a second for the watchdog\n");
    pqb_this_port.watchdog_start(1);
    for (;;) {
        __asm__ volatile("wfi");
    }
}

int main(void) {
    const pqb_port *port = &pqb_this_port;
    if (port->begin != NULL) {
        port->begin();
    }
    const pqb_cause cause = pqb_this_port.read_inputs().cause;
    if (cause == PQB_CAUSE_POWER_ON) {
        power_on(port);
    } else if (so_far()->magic != MAGIC) {
        *so_far() = (progress){0};
        check("the shared pages outlast a reset", false);
        finish(so_far());
    }
    switch (so_far()->resets++) {
    case 0:
        check_pmp(PQB_HANDOFF_MONITOR, false);
        check_pmp(PQB_HANDOFF_LOCKED, false);
        pqb_this_port.reset();
        break;
    case 1:
        check_reset(port, "a software reset is reported", cause == PQB_CAUSE_SOFTWARE);
        check_pmp(PQB_HANDOFF_MONITOR, true);
        check_pmp(PQB_HANDOFF_LOCKED, true);
        pqb_stop_fault();
    case 2:
        check_reset(port, "a fault is reported", cause == PQB_CAUSE_FAULT);
        starve_watchdog();
    case 3:
        check_reset(port, "the watchdog's reset is reported", cause == PQB_CAUSE_WATCHDOG);
        print("going to sleep; wake the board to go on\n");
        pqb_this_port.sleep();
        break;
    default:
        check_reset(port, "a wake is reported", cause == PQB_CAUSE_WAKE);
        finish(so_far());
    }
    check("a reset does not return", false);
    finish(so_far());
}
