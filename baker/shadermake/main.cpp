// baker-shadermake, for a build that has a place for only a program's path.
#include <cstdio>

#include "support/process.hpp"
#include "support/system.hpp"

int main(int count, char** arguments) try {
  std::vector<std::string> words{baker::beside_own_program("baker"), "shadermake"};
  words.insert(words.end(), arguments + 1, arguments + count);
  fmt::print(stderr, "baker: error: {}\n", baker::replace_process(words).message);
  return 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
