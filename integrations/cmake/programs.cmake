# How device code is compiled and linked, in pqboot's tree and in a port's own project.
# The functions read the caller's port_ISA, port_KERNELS, port_WITH and port_OPTIONS, and the lists
# of parts.cmake.

# pqb_machine_flags(OUT ISA). gcc picks its libraries by the exact -march, and version 2.2 of the
# specification keeps the CSR instructions in it.
function(pqb_machine_flags out isa)
    if(isa MATCHES "^rv64")
        set(${out} -march=${isa} -mabi=lp64 -mcmodel=medany -misa-spec=2.2 PARENT_SCOPE)
    else()
        set(${out} -march=${isa} -mabi=ilp32 -misa-spec=2.2 PARENT_SCOPE)
    endif()
endfunction()

# pqb_hardening_flags(OUT): for every device program of the calling folder.
function(pqb_hardening_flags out)
    # Copies, since gcc would split the source's path at a comma. Ninja compiles in the first
    # folder, and make in the second.
    foreach(folder "${CMAKE_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
        file(COPY "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/trap-after-functions" DESTINATION "${folder}"
            FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    endforeach()
    set(${out} -g -ffunction-sections -fdata-sections -fno-lto
        "SHELL:-wrapper ./trap-after-functions" PARENT_SCOPE)
endfunction()

# pqb_freestanding(TARGET): device code, which sees no C library.
function(pqb_freestanding target)
    pqb_hardening_flags(hardening)
    # The assembler heeds only the second map.
    target_compile_options(${target} PRIVATE ${hardening} -Os -ffreestanding
        "-ffile-prefix-map=${pqb_root}/=" "-fdebug-prefix-map=${pqb_root}/=")
    target_include_directories(${target} PRIVATE "${pqb_root}" "${pqb_root}/include")
    set_target_properties(${target} PROPERTIES C_STANDARD 11 LINKER_LANGUAGE C)
endfunction()

# pqb_file_flags(OUT FILE). What knows no board gets none of the port's options and no atomics, so
# that boards share its objects. -msave-restore saves flash, and lets returns be checked.
function(pqb_file_flags out file)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${pqb_root}")
    string(REGEX REPLACE "^(rv..im)a" "\\1" shared_isa ${port_ISA})
    if(file MATCHES "^lib/crypto/")
        pqb_machine_flags(flags ${shared_isa}${port_EXTENSIONS})
        list(APPEND flags -msave-restore)
        if(file IN_LIST pqb_inner_loops AND NOT port_KERNELS STREQUAL "rv32-small")
            list(APPEND flags -O2 -fno-schedule-insns) # scheduling only makes them spill
        endif()
    elseif(file IN_LIST pqb_library)
        pqb_machine_flags(flags ${shared_isa})
        list(APPEND flags -msave-restore -fno-jump-tables)
    elseif(file MATCHES "^client/")
        pqb_machine_flags(flags ${shared_isa})
        if(file MATCHES "^client/(download|patch)")
            list(APPEND flags -msave-restore)
        endif()
    else()
        pqb_machine_flags(flags ${port_ISA})
        list(APPEND flags ${port_OPTIONS})
        if("checked-returns" IN_LIST port_WITH AND NOT file IN_LIST pqb_quick_calls)
            list(APPEND flags -msave-restore)
        endif()
    endif()
    set(${out} ${flags} PARENT_SCOPE)
endfunction()

# pqb_objects(OUT FILE...): their objects, to list among a target's sources. Files of one folder and
# the same flags make one object library, which is named for its contents and so is built once.
function(pqb_objects out)
    set(groups)
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${pqb_root}" NORMALIZE)
        cmake_path(GET file PARENT_PATH folder)
        pqb_file_flags(flags "${file}")
        string(SHA1 group "${folder};${flags}")
        list(APPEND groups ${group})
        list(APPEND files_${group} "${file}")
        set(flags_${group} ${flags})
    endforeach()
    list(REMOVE_DUPLICATES groups)

    set(objects)
    foreach(group IN LISTS groups)
        list(SORT files_${group})
        string(REPLACE "${pqb_root}/" "" contents "${files_${group}};${flags_${group}}")
        string(SHA1 digest "${contents}")
        string(SUBSTRING ${digest} 0 10 digest)
        if(NOT TARGET pqb-${digest})
            add_library(pqb-${digest} OBJECT EXCLUDE_FROM_ALL ${files_${group}})
            pqb_freestanding(pqb-${digest})
            target_compile_options(pqb-${digest} PRIVATE ${flags_${group}})
        endif()
        list(APPEND objects $<TARGET_OBJECTS:pqb-${digest}>)
    endforeach()
    set(${out} ${objects} PARENT_SCOPE)
endfunction()

# pqb_linker_script(NAME SOURCE): NAME.ld, after the C preprocessor.
function(pqb_linker_script name source)
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}.ld")
    add_custom_command(OUTPUT "${script}" DEPENDS "${source}" DEPFILE ${name}.d VERBATIM
        COMMAND "${CMAKE_C_COMPILER}" -E -P -x c -I "${pqb_root}" ${port_OPTIONS} -MD -MF ${name}.d
            -MT ${name}.ld "${source}" -o ${name}.ld)
    add_custom_target(${name} DEPENDS "${script}")
endfunction()

# pqb_program(TARGET SCRIPT DIRECTORY [NAME NAME] SOURCE...): a program with no C library, as .elf
# and .bin. The files are named after the target, unless a name is given.
function(pqb_program target script directory)
    cmake_parse_arguments(PARSE_ARGV 3 given "" NAME "")
    if(NOT given_NAME)
        set(given_NAME ${target})
    endif()
    add_executable(${target} ${given_UNPARSED_ARGUMENTS})
    add_dependencies(${target} ${script})
    pqb_freestanding(${target})
    if(port_ISA)
        pqb_machine_flags(machine ${port_ISA})
        target_compile_options(${target} PRIVATE ${machine} ${port_OPTIONS})
        target_link_options(${target} PRIVATE ${machine})
    endif()
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${script}.ld")
    target_link_options(${target} PRIVATE -nostdlib "-T${script}"
        LINKER:--gc-sections,--no-warn-rwx-segments)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${given_NAME} SUFFIX .elf
        RUNTIME_OUTPUT_DIRECTORY "${directory}" LINK_DEPENDS "${script}")
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
        BYPRODUCTS "${directory}/${given_NAME}.bin"
        COMMAND "${CMAKE_OBJCOPY}" -O binary $<TARGET_FILE:${target}> "${directory}/${given_NAME}.bin")
endfunction()
