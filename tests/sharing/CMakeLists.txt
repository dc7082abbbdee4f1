baker_add_python_test(remote_test.py Nginx services "sharing: trust and tiers, through nginx")
baker_add_python_test(remote_test.py Daemon services "sharing: two studios, through baker serve")
baker_add_python_test(remote_test.py SeaweedFS services "sharing: S3, through SeaweedFS")
baker_add_python_test(remote_test.py Faults services "sharing: remotes that are down, slow or wrong")
baker_add_python_test(farm_test.py Farm services "farm: three nodes of Slurm")

baker_add_tests(sharing SOURCES carry_test.cpp LIBRARIES baker_sharing baker_compiler)
add_dependencies(sharing_tests baker)
