/* Never confirms, feeds the watchdog or stops. */
int main(void) {
    for (;;) {
    }
}
