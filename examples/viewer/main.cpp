// Draws picture.frag over the whole screen, and follows its edits through `baker serve`.
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <thread>

#include "png.hpp"
#include "scene.hpp"
#include "window.hpp"

namespace viewer {
namespace {

constexpr const char* usage =
    "Usage: baker-viewer [-m MANIFEST] [--profile NAME] [--png FILE [--watch]] [AXIS=VALUE...]\n";
constexpr VkExtent2D picture_size{640, 480};
constexpr std::chrono::milliseconds headless_frame(16);

volatile std::sig_atomic_t interrupted = 0;

struct Flags {
  baker::client::Options daemon;
  std::vector<BakerAxis> axes;
  const char* png = nullptr;
  bool watches = false;
};

std::optional<Flags> parse(char** words) {
  Flags flags;
  for (; *words != nullptr; ++words) {
    const std::string_view word = *words;
    const bool has_value = words[1] != nullptr;
    if (word == "-m" && has_value) {
      flags.daemon.manifest = *++words;
    } else if (word == "--profile" && has_value) {
      flags.daemon.profile = *++words;
    } else if (word == "--png" && has_value) {
      flags.png = *++words;
    } else if (word == "--watch") {
      flags.watches = true;
    } else if (char* equals = std::strchr(*words, '='); equals != nullptr && !word.starts_with('-')) {
      *equals = '\0';
      flags.axes.push_back({*words, equals + 1});
    } else {
      return std::nullopt;
    }
  }
  return flags;
}

int run_in_window(const Flags& flags) {
  Window window(picture_size);
  Scene scene(window.gpu(), flags.daemon, flags.axes);
  const auto start = std::chrono::steady_clock::now();
  while (!interrupted && window.is_open()) {
    scene.update();
    window.show(scene.pipeline(),
                std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count());
  }
  return 0;
}

// Time stands still, so the same shaders give the same file.
int run_headless(const Flags& flags) {
  const Owned<VkInstance> instance = create_instance();
  const Gpu gpu(instance.get());
  const Canvas canvas(gpu, picture_size);
  Scene scene(gpu, flags.daemon, flags.axes);
  for (; !interrupted; std::this_thread::sleep_for(headless_frame)) {
    if (scene.update() && scene.pipeline() != nullptr) {
      canvas.draw(scene.pipeline(), 0);
      write_png(canvas, flags.png);
      std::printf("wrote %s\n", flags.png);
      if (!flags.watches) return 0;
    }
    if (!flags.watches && scene.has_reported_trouble()) break;
  }
  return flags.watches ? 0 : 1;
}

}  // namespace
}  // namespace viewer

int main(int, char** words) {
  const std::optional<viewer::Flags> flags = viewer::parse(words + 1);
  if (!flags) {
    const bool was_asked = std::string_view(words[1]) == "--help";
    std::fputs(viewer::usage, was_asked ? stdout : stderr);
    return was_asked ? 0 : 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { viewer::interrupted = 1; });
  try {
    return flags->png != nullptr ? viewer::run_headless(*flags) : viewer::run_in_window(*flags);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "baker-viewer: error: %s\n", error.what());
    return 1;
  }
}
