/* An application that prints what the SDK's memcpy, memmove, memset and memcmp do. */
#include <pqboot/app_board.h>
#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);
int memcmp(const void *a, const void *b, size_t size);

static void print_order(int order) {
    pqb_board.console(&"<=>"[1 + (order > 0) - (order < 0)], 1);
}

int main(void) {
    char text[] = "abcde abcde abcde ";
    memmove(text + 1, text, 3);
    memmove(text + 6, text + 7, 2);
    memcpy(text + 8, text + 4, 1);
    memset(text + 12, '.', 2);
    pqb_board.console(text, sizeof text - 1);
    print_order(memcmp("a\x01", "a\xff", 2));
    print_order(memcmp("ab", "ac", 1));
    print_order(memcmp("ba", "ab", 2));
    pqb_board.console("\n", 1);
    return 0;
}
