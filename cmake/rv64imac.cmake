# Toolchain file for RV64IMAC.
set(CMAKE_SYSTEM_PROCESSOR riscv64)
set(CMAKE_C_FLAGS_INIT "-march=rv64imac -mabi=lp64 -mcmodel=medany")
include(${CMAKE_CURRENT_LIST_DIR}/riscv.cmake)
