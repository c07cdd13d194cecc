# The C library and the C++ support of pqboot_add_application.

# Links NAME with them, and lets every user of pqboot::BOARD see their headers.
function(_pqboot_link_libraries name board folder)
    pqb_find_picolibc(headers)
    set_property(TARGET pqboot::${board} APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
        "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions$<SEMICOLON>-fno-rtti>")
    if(NOT headers)
        message(STATUS "${name}: the compiler has no picolibc, so it gets no C library")
        target_compile_options(${name} PRIVATE -ffreestanding)
        return()
    endif()
    # These folders are searched last, so that a project's own C library comes first.
    set_property(TARGET pqboot::${board} APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
        "-idirafter${headers}"
        "$<$<COMPILE_LANGUAGE:CXX>:-idirafter${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include>")
    # An application may have a printf or a memset of its own, which gcc must not take for C's.
    target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:C>:-fno-builtin;-Wno-main>")

    # As a target's dependencies, these follow every library that the application links later.
    if(NOT TARGET pqboot::${board}-libc)
        add_library(pqboot::${board}-libc INTERFACE IMPORTED)
        set_target_properties(pqboot::${board}-libc PROPERTIES
            INTERFACE_LINK_DIRECTORIES "${folder}"
            INTERFACE_LINK_LIBRARIES -Wl,--start-group,-lpqboot_os,-lpqboot,-lc,-lgcc,--end-group)
    endif()
    target_link_libraries(${name} PRIVATE pqboot::${board}-libc)
    # g++ refers to this one weakly, which alone would take nothing from a library.
    target_link_options(${name} PRIVATE $<$<LINK_LANGUAGE:CXX>:LINKER:--undefined=__cxa_pure_virtual>)
    if(NOT "${CMAKE_C_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}" MATCHES "-specs=")
        target_link_options(${name} PRIVATE --specs=picolibc.specs)
    endif()
endfunction()
