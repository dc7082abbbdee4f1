#pragma once

#include <string>

#include "canvas.hpp"

namespace viewer {

/// Writes beside `path` and renames, so that a reader never sees a part of a picture. Failures throw.
void write_png(const Canvas& canvas, const std::string& path);

}  // namespace viewer
