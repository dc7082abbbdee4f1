#include "png.hpp"

#include <cstdio>
#include <stdexcept>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace viewer {

void write_png(const Canvas& canvas, const std::string& path) {
  const auto [width, height] = canvas.extent();
  const std::string partial = path + ".partial";
  if (stbi_write_png(partial.c_str(), width, height, 4, canvas.read().data(), 0) == 0 ||
      std::rename(partial.c_str(), path.c_str()) != 0) {
    std::remove(partial.c_str());
    throw std::runtime_error("cannot write " + path);
  }
}

}  // namespace viewer
