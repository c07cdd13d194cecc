# Run as a script. Writes the linker script SCRIPT, which gives a wake program the addresses of the
# global variables that PROGRAM keeps in RTC RAM.
execute_process(COMMAND "${NM}" --extern-only --defined-only "${PROGRAM}" OUTPUT_VARIABLE symbols
    COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n5000[0-3][0-9a-f]+ [BDGRSV] [^\n]+" kept "\n${symbols}")
list(TRANSFORM kept REPLACE "\n([0-9a-f]+) . (.+)" "PROVIDE(\"\\2\" = 0x\\1)@\n")
list(JOIN kept "" script)
string(REPLACE "@\n" ";\n" script "${script}")
file(WRITE "${SCRIPT}" "/* The application's variables in RTC RAM. */\n${script}")
