// Builds the project in consumer/ with real generators and compilers.
#include <catch2/catch.hpp>
#include <filesystem>

#include "tests/harness/scratch.hpp"
#include "tests/harness/skip.hpp"

namespace baker::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct Consumer : Scratch {
  Consumer() { fs::copy(source_path("tests/cmake/consumer"), path("my game"), fs::copy_options::recursive); }

  std::string must(const Words& command) const {
    const Outcome outcome = run(command);
    INFO(outcome.out + outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }

  void configure(Words flags) const {
    flags.insert(flags.begin(), {"cmake", "-S", "my game", "-B", "my build"});
    must(flags);
  }

  std::string build(const char* config = "Release") const {
    return must({"cmake", "--build", "my build", "-j2", "--config", config});
  }

  /// A flag that leads to an installed copy.
  std::string install() const {
    must({"cmake", "--install", program_path(".."), "--prefix", "first place"});
    fs::rename(path("first place"), path("my tools"));
    return "-DCMAKE_PREFIX_PATH=" + path("my tools");
  }

  /// A flag that leads to a repository with the checkout as it is now.
  std::string make_repository() const {
    must({"sh", "-c", R"(git init -qb main origin && git -C "$0" ls-files -zco --exclude-standard |
        tar -C "$0" -c --null --ignore-failed-read -T - | tar -xC origin && cd origin && git add -A &&
        git -c user.name=test -c user.email=test@example.invalid commit -qm copy)",
          source_path("")});
    return "-DBAKER_SOURCE=" + path("origin");
  }

  bool is_up_to_date(const std::string& engine = "my build/engine", const std::string& profile = "") const {
    must({program_path("baker"), "bake", "--no-cache", "-m", "my game/my shaders/baker.yaml", "-o", "fresh",
          "--profile", profile});
    return must({path(engine)}) == read("fresh/tint/1.spv");
  }
};

const std::string host_baker = "-DSHADERBAKER_EXECUTABLE=" + program_path("baker");

TEST_CASE("cmake: an installed package rebuilds what an edit changes, and no more") {
  const Consumer consumer;
  consumer.configure({"-G", GENERATE("Ninja", "Unix Makefiles"), consumer.install()});
  consumer.build();
  CHECK(consumer.is_up_to_date());
  CHECK(consumer.read("my build/loose files/loose.pack").starts_with("BAKERPAK"));

  consumer.write("my game/my shaders/late/tone.glsl", "// The same.\nconst vec4 tone = vec4(0.5 / 2);\n");
  const std::string idle = consumer.build();
  CHECK_FALSE((idle.contains("Building") || idle.contains("Linking")));

  consumer.write("my game/my shaders/early/tone.glsl", "const vec4 tone = vec4(0.75);\n");
  CHECK_FALSE(consumer.is_up_to_date());
  CHECK_FALSE(consumer.build().contains("engine.cpp"));
  CHECK(consumer.is_up_to_date());

  fs::remove(consumer.path("my build/loose files/tint/1.spv"));
  consumer.must({"cmake", "--build", "my build", "--target", "loose"});
  CHECK((consumer.read("my build/loose files/tint/1.spv") == consumer.read("fresh/tint/1.spv")));

  consumer.write("my game/my shaders/early/tone.glsl", "wrong;\n");
  CHECK(consumer.run({"cmake", "--build", "my build"}).status != 0);
}

TEST_CASE("cmake: clean removes the outputs, and nothing else from a folder of the user's") {
  const Consumer consumer;
  const std::string generator = GENERATE("Ninja", "Unix Makefiles", "Ninja Multi-Config");
  const std::string config = generator.ends_with("Config") ? "/Release" : "";
  const std::string loose = "my build/loose files" + config;
  consumer.write("my game/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(Engine NONE)
include("${BAKER_SOURCE}/integrations/cmake/ShaderBaker.cmake")
shaderbaker_add_shaders(own MANIFEST "my shaders/baker.yaml" STRUCTS)
shaderbaker_add_shaders(loose MANIFEST "my shaders/baker.yaml" OUTPUT_DIRECTORY "loose files" PACK REFLECTION)
)");
  consumer.write(loose + "/mine.spv", "kept");
  const Words flags{"-G", generator, "-DBAKER_SOURCE=" + source_path(""), host_baker};
  consumer.configure(flags);
  for (const bool configures_again : {false, true}) {
    consumer.build();
    CHECK(consumer.exists(loose + "/tint/1.json"));
    CHECK(consumer.exists("my build/own.generated" + config + "/own_structs.hpp"));
    if (configures_again) consumer.configure(flags);
    if (!config.empty()) {
      consumer.must({"cmake", "--build", "my build", "--config", "Debug", "--target", "clean"});
      CHECK(consumer.exists(loose + "/tint/1.spv"));
    }
    consumer.must({"cmake", "--build", "my build", "--config", "Release", "--target", "clean"});
    CHECK(consumer.must({"find", loose, "-type", "f"}) == loose + "/mine.spv\n");
    CHECK_FALSE(consumer.exists("my build/own.baked" + config));
  }
}

TEST_CASE("cmake: DEFINES takes commas, and generator expressions that give a list or nothing") {
  const Consumer consumer;
  consumer.write("my game/a.comp",
                 "#version 450\n#if SUM != 3 || B != 2 || !C || defined(D)\n#error\n#endif\n"
                 "const ivec2 pair = PAIR[0];\nvoid main() {}\n");
  consumer.write("my game/baker.yaml", "shaders: {a: a.comp}");
  consumer.write("my game/CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.22)
project(Engine NONE)
include("${BAKER_SOURCE}/integrations/cmake/ShaderBaker.cmake")
shaderbaker_add_shaders(shaders MANIFEST baker.yaml
  DEFINES "SUM=(1 + 2)" "$<1:B=2;C>" "$<0:D>" "PAIR=ivec2[](ivec2(1, 2))")
)cmake");
  consumer.configure({"-GNinja", "-DBAKER_SOURCE=" + source_path(""), host_baker});
  consumer.build();
  CHECK(consumer.exists("my build/shaders.baked/a/0.spv"));
}

TEST_CASE("cmake: a target bakes the backends that it names, and its headers name them all") {
  const Consumer consumer;
  const std::string manifest = "my game/my shaders/baker.yaml";
  consumer.write(manifest,
                 consumer.read(manifest) +
                     "backends: {vulkan: {format: spirv}, metal-ios: {format: msl}, web: {format: essl}}\n");
  consumer.write("my game/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(Engine LANGUAGES CXX)
find_package(ShaderBaker REQUIRED)
shaderbaker_add_shaders(shaders MANIFEST "my shaders/baker.yaml" BACKENDS metal-ios web PACK_PER_BACKEND EMBED)
add_executable(engine engine.cpp)
target_link_libraries(engine PRIVATE shaders ShaderBaker::client)
)");
  consumer.write("my game/engine.cpp", R"(#include <baker/client.hpp>
#include <cstdio>
#include "shaders.h"
#include "shaders.hpp"
int main() {
  auto pack = baker::client::Pack::from_memory(shaders_pack, shaders_pack_size).value;
  auto shader = pack.shader(shaders::Tint(), shaders::backend::metal_ios).value;
  std::printf("%s", reinterpret_cast<const char*>(shader->code));
  return pack.shader(shaders::Tint(), SHADERS_BACKEND_VULKAN) ? 1 : 0;
}
)");
  consumer.configure({"-GNinja", consumer.install()});
  consumer.build();
  CHECK(consumer.must({consumer.path("my build/engine")}) ==
        consumer.read("my build/shaders.baked/metal-ios/tint/0.metal"));
  CHECK(consumer.read("my build/shaders.baked/shaders.web.pack").contains("#version 300 es"));
  CHECK_FALSE(consumer.exists("my build/shaders.baked/vulkan"));
}

TEST_CASE("cmake: each configuration of a multi-config build has its own profile") {
  const Consumer consumer;
  consumer.configure(
      {"-G", "Ninja Multi-Config", "-DWAY=subdirectory", "-DBAKER_SOURCE=" + source_path(""), host_baker});
  consumer.build("Debug");
  consumer.build("Release");
  CHECK(consumer.is_up_to_date("my build/Debug/engine", "off"));
  CHECK(consumer.is_up_to_date("my build/Release/engine"));
  CHECK_FALSE(consumer.build("Debug").contains("Building"));
  CHECK(consumer.exists("my build/loose files/Debug/index.json"));
}

TEST_CASE("cmake: FetchContent takes a git URL, and a cross build takes the host's baker") {
  const Consumer consumer;
  const std::string compiler = "x86_64-w64-mingw32-g++";
  if (!has_program_or_skip(compiler)) return;
  Words flags{"-GNinja", "-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_CXX_COMPILER=" + compiler,
              "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc"};
  if (GENERATE(true, false)) {
    flags.insert(flags.end(), {"-DWAY=fetch", consumer.make_repository(), host_baker});
  } else {
    flags.push_back(consumer.install());
  }
  consumer.configure(flags);
  consumer.build();
  CHECK(consumer.read("my build/engine.exe").contains("BAKERPAK\1"));
}

TEST_CASE("cmake: FetchContent builds baker itself, which then bakes the example", "[.from-source]") {
  const Consumer consumer;
  consumer.configure({"-GNinja", "-DWAY=fetch", consumer.make_repository()});
  consumer.build();
  CHECK(consumer.is_up_to_date());
  consumer.must({"my build/_deps/shaderbaker-build/bin/baker", "bake", "--strict", "-m",
                 "origin/examples/baker.yaml", "-o", "example"});
}

}  // namespace
}  // namespace baker::test
