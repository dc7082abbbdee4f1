// The program dxc. It prints the file `version`, or writes the file `binary`.
#include "tests/engine/stand_in_dxc.hpp"

#include <iostream>

int main(int count, char** words) {
  if (count == 2) std::cout << stand_in_file("version");
  for (int at = 1; at + 1 < count; ++at) {
    if (words[at] != std::string("-Fo")) continue;
    log_event("program");
    std::ofstream(words[at + 1], std::ios::binary) << stand_in_file("binary");
  }
}
