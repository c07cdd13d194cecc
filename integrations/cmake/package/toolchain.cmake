# Toolchain file: a bare-metal RISC-V gcc. Each board's target brings its own -march and -mabi.
set(PQBOOT_CROSS_COMPILE riscv64-unknown-elf- CACHE STRING "What the compiler's name starts with")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES PQBOOT_CROSS_COMPILE)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv)
set(CMAKE_C_COMPILER ${PQBOOT_CROSS_COMPILE}gcc)
set(CMAKE_ASM_COMPILER ${PQBOOT_CROSS_COMPILE}gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
