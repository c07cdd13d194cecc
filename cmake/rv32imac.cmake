# Toolchain file for RV32IMAC.
set(CMAKE_SYSTEM_PROCESSOR riscv32)
set(CMAKE_C_FLAGS_INIT "-march=rv32imac -mabi=ilp32")
include(${CMAKE_CURRENT_LIST_DIR}/riscv.cmake)
