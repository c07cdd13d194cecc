/* C++'s new and delete, over malloc. They are C under their mangled names, and weak. As the
 * standard asks, the array and sized forms call the plain ones, so an application may replace only
 * those. */
#include <malloc.h>
#include <stdlib.h>

#if __riscv_xlen == 64
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

/* Declares a function with its mangled name, and begins its definition. */
#define OPERATOR(signature, symbol)                                                                \
    signature __asm__(symbol) __attribute__((weak));                                               \
    signature

/* With no exceptions, running out of memory is a fault. */
static void *needed(void *memory) {
    if (memory == NULL) {
        abort();
    }
    return memory;
}

OPERATOR(void *try_new(size_t size), "_Znw" SIZE NOTHROW) {
    return malloc(size != 0 ? size : 1);
}

OPERATOR(void *try_new_array(size_t size), "_Zna" SIZE NOTHROW) {
    return try_new(size);
}

OPERATOR(void *new_object(size_t size), "_Znw" SIZE) {
    return needed(try_new(size));
}

OPERATOR(void *new_array(size_t size), "_Zna" SIZE) {
    return new_object(size);
}

OPERATOR(void *new_aligned(size_t size, size_t alignment), "_Znw" SIZE ALIGNED) {
    return needed(memalign(alignment, size != 0 ? size : 1));
}

OPERATOR(void *new_aligned_array(size_t size, size_t alignment), "_Zna" SIZE ALIGNED) {
    return new_aligned(size, alignment);
}

/* A size or an alignment that follows the pointer is left in its register. */
OPERATOR(void delete_object(void *memory), "_ZdlPv") {
    free(memory);
}

OPERATOR(void delete_array(void *memory), "_ZdaPv") {
    delete_object(memory);
}

OPERATOR(void delete_sized(void *memory), "_ZdlPv" SIZE) {
    delete_object(memory);
}

OPERATOR(void delete_sized_array(void *memory), "_ZdaPv" SIZE) {
    delete_array(memory);
}

OPERATOR(void delete_aligned(void *memory), "_ZdlPv" ALIGNED) {
    free(memory);
}

OPERATOR(void delete_aligned_array(void *memory), "_ZdaPv" ALIGNED) {
    delete_aligned(memory);
}

OPERATOR(void delete_sized_aligned(void *memory), "_ZdlPv" SIZE ALIGNED) {
    delete_aligned(memory);
}

OPERATOR(void delete_sized_aligned_array(void *memory), "_ZdaPv" SIZE ALIGNED) {
    delete_aligned_array(memory);
}
