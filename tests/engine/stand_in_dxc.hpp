// What the stand-ins for dxc and for its library share. They work in the folder that STAND_IN_FOLDER names.
#pragma once

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

inline std::string stand_in_path(const char* name) {
  const char* folder = std::getenv("STAND_IN_FOLDER");
  return std::string(folder != nullptr ? folder : ".") + '/' + name;
}

inline std::string stand_in_file(const char* name) {
  std::ostringstream bytes;
  bytes << std::ifstream(stand_in_path(name), std::ios::binary).rdbuf();
  return bytes.str();
}

inline void log_event(const char* event) {
  std::ofstream(stand_in_path("events"), std::ios::app) << event << ' ';
}
