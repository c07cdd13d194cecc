# The web console. npm builds it into share/pqboot/console, from where the server serves it.
find_program(NPM npm)
option(PQBOOT_CONSOLE "Build the web console, if npm is found" ON)
if(NOT PQBOOT_CONSOLE)
    return()
elseif(NOT NPM)
    message(WARNING "npm was not found, so the server will have no web console.")
    return()
endif()

set(console ${PROJECT_SOURCE_DIR}/console)
set(console_output ${PROJECT_BINARY_DIR}/share/pqboot/console)
set(console_packages ${console}/node_modules/.package-lock.json)
file(GLOB_RECURSE console_sources CONFIGURE_DEPENDS ${console}/src/* ${console}/static/*)

add_custom_command(OUTPUT ${console_packages} DEPENDS ${console}/package-lock.json
    COMMAND ${NPM} ci --include=dev --prefer-offline WORKING_DIRECTORY ${console}
    COMMENT "Installing the console's packages")
add_custom_command(OUTPUT ${console_output}/console.js
    DEPENDS ${console_packages} ${console_sources} ${console}/build.js ${console}/tsconfig.json
    COMMAND ${NPM} run --silent build -- ${console_output} WORKING_DIRECTORY ${console}
    COMMENT "Building the console")
add_custom_target(console ALL DEPENDS ${console_output}/console.js)
