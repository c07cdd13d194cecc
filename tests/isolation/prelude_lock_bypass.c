/* On a core with Smepmp, leaves mseccfg.RLB set, so that M-mode may change locked entries. */
int main(void) {
    __asm__ volatile("csrwi 0x747, 4");
    return 0;
}
