# What the toolchain files share: Debian's bare-metal RISC-V gcc.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER riscv64-unknown-elf-gcc)
set(CMAKE_ASM_COMPILER riscv64-unknown-elf-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
# gcc picks its multilib by the exact -march; ISA spec 2.2 keeps the CSR instructions in it.
string(APPEND CMAKE_C_FLAGS_INIT " -misa-spec=2.2")
set(CMAKE_ASM_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
