find_package(Python3 REQUIRED COMPONENTS Interpreter)

# One test for all cases, since they share a browser.
add_test(NAME "page: the live page in Chromium"
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py $<TARGET_FILE:baker>)
set_tests_properties("page: the live page in Chromium" PROPERTIES LABELS services SKIP_REGULAR_EXPRESSION "Skipped:")
