# A locale that writes 1,5. Few machines have one installed, so it is compiled here; localedef
# warns of the categories that it leaves out.
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
file(WRITE "${locales}/comma.txt"
    "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n")
file(WRITE "${locales}/charmap.txt" "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n")
execute_process(COMMAND localedef -c -f ./charmap.txt -i ./comma.txt ./comma
    WORKING_DIRECTORY "${locales}" OUTPUT_QUIET ERROR_QUIET)
target_compile_definitions(test_tiny_formula_syntax PRIVATE CLVIEW_TEST_LOCALES="${locales}")

# Prints the manual's list of functions, for ci/stages/docs.sh.
add_executable(list_functions formulas/list_functions.c)
target_link_libraries(list_functions PRIVATE clview_internal)
target_compile_definitions(list_functions PRIVATE CLVIEW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
