#include <baker/client.hpp>
#include <catch2/catch.hpp>
#include <cstring>
#include <filesystem>
#include <random>

#include "compiler/spirv/coder.hpp"
#include "integrations/client/src/pack_format.h"
#include "tests/harness/project.hpp"
#include "tests/harness/seeds.hpp"

using namespace baker::test;
using baker::client::Pack;

namespace {

std::string code_of(const baker::client::Shader& shader) {
  return {reinterpret_cast<const char*>(shader->code), shader->code_size};
}

/// Each permutation's binary and reflection, or its error. Empty if the pack does not open.
std::vector<std::string> contents_of(const std::string& bytes) {
  const Pack pack = Pack::from_memory(bytes.data(), bytes.size()).value;
  std::vector<std::string> contents;
  uint64_t index = 0;
  while (const char* name = baker_pack_entry(pack.get(), contents.size(), &index)) {
    const auto [shader, error] = pack.shader(name, index);
    contents.push_back(shader ? code_of(shader) + shader->reflection : error->message);
  }
  return contents;
}

}  // namespace

TEST_CASE("pack: it holds each permutation of the folder, and equal binaries once") {
  const Project project;
  const bool compresses = GENERATE(false, true);
  REQUIRE(project.bake({"--pack", "a.pack", "--reflection", compresses ? "--compress" : "--strict"}).status ==
          0);
  const auto [pack, error] = Pack::open(project.path("a.pack").c_str());
  REQUIRE_FALSE(error);
  REQUIRE(baker_pack_count(pack.get()) == Project::permutations);
  for (uint64_t index = 0; index < 12; ++index) {
    const auto shader = pack.shader("mesh", index).value;
    const std::string stem = "out/mesh/" + std::to_string(index);
    CHECK((code_of(shader) == project.read(stem + ".spv")));
    CHECK(shader->reflection == project.read(stem + ".json"));
    CHECK('"' + std::string(shader->layout) + '"' == json_at(shader->reflection, "/layout"));
    CHECK(reinterpret_cast<uintptr_t>(shader->code) % (compresses ? 4 : 16) == 0);
  }
  const auto unlit = pack.shader("mesh", 0).value;
  const auto unlit_too = pack.shader("mesh", 4).value;
  CHECK((unlit->code == unlit_too->code) == !compresses);
  CHECK(std::string(unlit->tag) == unlit_too->tag);
  CHECK(std::string(unlit->tag) != pack.shader("mesh", 1).value->tag);
  CHECK(pack.shader("mesh", 12).error->kind == BAKER_ERROR_NOT_FOUND);
  CHECK(pack.shader("mes", 0).error->kind == BAKER_ERROR_NOT_FOUND);
  CHECK(Pack::open(project.path("absent").c_str()).error->kind == BAKER_ERROR_PACK);
  CHECK(Pack::open(project.path("baker.yaml").c_str()).error->message == std::string("this is no pack"));
}

TEST_CASE("pack: no flipped bit and no truncation gives wrong bytes") {
  const Project project;
  REQUIRE(project.bake({"--pack", "a.pack", "--reflection", GENERATE("--strict", "--compress")}).status == 0);
  const std::string whole = project.read("a.pack");
  const std::vector<std::string> right = contents_of(whole);
  size_t wrong = 0;
  for (size_t at = 0; at < whole.size(); at += 3) {
    std::string damaged = whole;
    damaged[at] ^= static_cast<char>(1 << at % 8);
    const std::vector<std::string> read = contents_of(damaged);
    for (size_t each = 0; each < read.size(); ++each)
      wrong += read[each] != right[each] && read[each] != "the pack is damaged";
    wrong += contents_of(whole.substr(0, at)).size();
  }
  CHECK(wrong == 0);
  CHECK(bkr_crc32("123456789", 9) == 0xCBF43926);
}

TEST_CASE("pack: one that claims a binary past the limit is refused before anything is decompressed") {
  const Project project;
  REQUIRE(project.bake({"--pack", "a.pack", "--compress"}).status == 0);
  std::string bytes = project.read("a.pack");
  auto* header = reinterpret_cast<BkrPackHeader*>(bytes.data());
  auto* blob =
      reinterpret_cast<BkrPackBlob*>(&bytes[sizeof *header + header->entry_count * sizeof(BkrPackEntry)]);
  blob->size = BKR_PACK_MOST_BLOB_BYTES + 1;
  constexpr size_t start = offsetof(BkrPackHeader, file_size);
  header->checksum = bkr_crc32(&bytes[start], bkr_pack_tables_end(header) - start);
  const auto [pack, error] = Pack::from_memory(bytes.data(), bytes.size());
  REQUIRE(error);
  CHECK(std::string_view(error->message).contains("limit of 256 MiB"));
}

TEST_CASE("pack: it is written only when it changes, comes back when lost, and goes with a failed bake") {
  const Project project;
  const auto bake = [&] { return project.bake({"--pack", "ship/a.pack"}).status; };
  const auto written = [&] { return std::filesystem::last_write_time(project.path("ship/a.pack")); };
  REQUIRE(bake() == 0);
  const std::string first = project.read("ship/a.pack");
  const auto time = written();
  project.edit("lib/light.glsl", "x + 3.0", "x + 4.0");
  REQUIRE(bake() == 0);
  CHECK(written() == time);
  project.write("ship/a.pack", "overwritten");
  REQUIRE(bake() == 0);
  CHECK((project.read("ship/a.pack") == first));
  project.edit("src/blit.frag", "0.75", "0.5");
  REQUIRE(project.bake().status == 0);  // Without the pack, which the next bake must not take for current.
  REQUIRE(bake() == 0);
  CHECK((project.read("ship/a.pack") != first));
  project.edit("src/blit.frag", "0.5", "x");
  CHECK(bake() == 1);
  CHECK_FALSE(project.exists("ship/a.pack"));
  CHECK(project.bake({"--pack", "a.pack", "blit"}).status == 2);
}

TEST_CASE(
    "reflection files: they follow a rename that leaves the binary alone, and go when no longer asked for") {
  const Project project;
  REQUIRE(project.bake({"--reflection"}).status == 0);
  CHECK(json_at(project.read("out/index.json"), "/shaders/blit/permutations/0/reflection") ==
        "\"blit/0.json\"");
  project.write("src/blit.frag",
                "#version 450\nlayout(location = 0) out vec4 tone;\nvoid main() { tone = vec4(0.75); }");
  CHECK(project.bake({"--reflection"}).written == 0);
  CHECK(json_at(project.read("out/blit/0.json"), "/outputs/0/name") == "\"tone\"");
  std::filesystem::remove(project.path("out/mesh/3.json"));
  project.bake({"--reflection"});
  CHECK(project.files() == project.fresh_files({"--reflection"}));
  project.bake();
  CHECK(project.files() == project.fresh_files());
}

TEST_CASE("coder: both decoders give back any module, however odd its instructions") {
  const Project project;
  project.edit("baker.yaml", "shaders:", "debug: true\nshaders:");
  REQUIRE(project.bake().status == 0);
  const std::string real = project.read("out/mesh/11.spv");
  CHECK(baker::encode_spirv(real).value().size() < real.size());
  CHECK_FALSE(baker::encode_spirv("DXBC and twenty more"));
  size_t coded_count = 0;
  for (const uint64_t seed : seeds(500)) {
    std::mt19937_64 random(seed);
    std::string module = real;
    for (uint64_t changes = random() % 8; changes > 0; --changes)
      module[random() % module.size()] = static_cast<char>(random());
    const std::optional<std::string> coded = baker::encode_spirv(module);
    if (!coded) continue;
    ++coded_count;
    std::vector<uint32_t> words(module.size() / 4);
    REQUIRE(bkr_decode_spirv(reinterpret_cast<const uint8_t*>(coded->data()), coded->size(), words.data(),
                             words.size()));
    REQUIRE(std::memcmp(words.data(), module.data(), module.size()) == 0);
    REQUIRE((baker::decode_spirv(*coded) == module));
  }
  CHECK(coded_count > 0);
}
