/* What the compiler's -march allows the hash kernels, as assembler symbols. */
#if defined(__riscv_zbb) || defined(__riscv_zbkb)
.equ HAS_ROTATE, 1 /* rori, and with it andn and rev8 */
#else
.equ HAS_ROTATE, 0
#endif

#ifdef __riscv_zbkb
.equ HAS_ZIP, 1 /* zip, unzip and pack */
#else
.equ HAS_ZIP, 0
#endif

#ifdef __riscv_zknh
.equ HAS_SHA2, 1
#else
.equ HAS_SHA2, 0
#endif
