# A port in a project of its own. Copy this folder anywhere, then:
#   pqboot keygen keys
#   cmake -B build && cmake --build build
#   pqboot provision --keys keys --board build/my-board --image build/hello.img device
#   pqboot run device
cmake_minimum_required(VERSION 3.22)
find_package(pqboot 0.2 REQUIRED) # before project(), so that it can choose the compiler
project(my-board LANGUAGES C ASM)

set(KEYS keys CACHE STRING "The folder that pqboot keygen made")
set(VERSION 1.0.0 CACHE STRING "The version to sign")

pqboot_add_port(my-board ISA rv32imac KERNELS rv32 CONFORMANCE
    WITH start sha256 prepared-keys key-ram recovery services monitor virtual-core wake
        block-erase checked-returns
    DRIVERS drivers.c port.c)

pqboot_add_application(hello SOURCES hello.c BOARD my-board KEYS "${KEYS}" VERSION ${VERSION})
