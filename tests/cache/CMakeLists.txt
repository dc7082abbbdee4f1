baker_add_tests(cache
  SOURCES cache_test.cpp
  LIBRARIES baker_cache
)
