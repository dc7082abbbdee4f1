find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Each class is one test, as its cases share servers.
function(baker_add_sharing_test file class title)
  add_test(NAME "${title}"
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${file} $<TARGET_FILE:baker> ${class})
  set_tests_properties("${title}" PROPERTIES LABELS services SKIP_REGULAR_EXPRESSION "Skipped:" COST 60)
endfunction()

baker_add_sharing_test(remote_test.py Nginx "sharing: trust and tiers, through nginx")
baker_add_sharing_test(remote_test.py Daemon "sharing: two studios, through baker serve")
baker_add_sharing_test(remote_test.py SeaweedFS "sharing: S3, through SeaweedFS")
baker_add_sharing_test(remote_test.py Faults "sharing: remotes that are down, slow or wrong")
baker_add_sharing_test(farm_test.py Farm "farm: three nodes of Slurm")

baker_add_tests(sharing SOURCES carry_test.cpp LIBRARIES baker_sharing baker_compiler)
add_dependencies(sharing_tests baker)
