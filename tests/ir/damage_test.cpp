// Damaged SPIR-V gets an error or a valid result, and never ends the process, with or without the validator.
#include <catch2/catch.hpp>
#include <random>

#include "compiler/backend.hpp"
#include "tests/harness/seeds.hpp"
#include "tests/harness/spirv.hpp"
#include "tests/ir/sample.hpp"

using namespace baker;

namespace {

Words damaged(Words words, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<size_t> starts;
  for (size_t at = 5; at < words.size(); at += words[at] >> 16) starts.push_back(at);
  const auto pick = [&] { return starts[random() % starts.size()]; };
  const size_t start = pick();
  const size_t length = words[start] >> 16;
  const size_t word = start + random() % length;
  const auto first = words.begin() + static_cast<ptrdiff_t>(start);
  const auto last = first + static_cast<ptrdiff_t>(length);
  switch (random() % 7) {
    case 0: words[word] ^= 1u << random() % 32; break;
    case 1: words[word] += random() % 2 == 0 ? 1 : -1; break;
    case 2: words[start] = (words[start] & 0xffff0000) | (words[pick()] & 0xffff); break;
    case 3: words.erase(first, last); break;
    case 4:
      std::rotate(first, last, words.begin() + static_cast<ptrdiff_t>(std::max(pick(), start + length)));
      break;
    default:
      words[word == start ? start + length - 1 : word] = static_cast<uint32_t>(random() % words[3]);
      break;
  }
  return words;
}

}  // namespace

TEST_CASE("damaged SPIR-V: every truncation is an error") {
  const Words whole = run_backend(test::compile_glsl(test::sample_shader, Stage::frag), {}).value().words;
  const bool validate = GENERATE(true, false);
  for (size_t length = 0; length < whole.size(); ++length) {
    const Result<Binary> binary = run_backend(std::span(whole).first(length), {.validate = validate});
    if (binary || !binary.error().message.starts_with("invalid SPIR-V"))
      FAIL("taken at " << length << " words");
  }
  CHECK(run_backend(whole, {.validate = validate}));
}

TEST_CASE("damaged SPIR-V: whatever is changed, the back end returns") {
  const Words plain = test::compile_glsl(test::sample_shader, Stage::frag);
  const Words in_ssa_form = test::run_spirv_opt(plain);
  size_t refused = 0;
  for (const uint64_t seed : test::seeds(1500)) {
    INFO("BAKER_TEST_SEED=" << seed);
    const BackendOptions options{
        .debug = seed % 5 == 0,
        .validate = seed % 4 == 0,
        .lower = seed % 3 == 0 ? std::vector<std::string>{"all"} : std::vector<std::string>{}};
    refused += run_backend(damaged(seed % 7 < 3 ? plain : in_ssa_form, seed), options) ? 0 : 1;
  }
  CHECK(refused > 0);
}

TEST_CASE("damaged SPIR-V: a branch into the middle of a loop is an error") {
  const Words words = test::assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %bool = OpTypeBool
    %pointer = OpTypePointer Function %bool
    %yes = OpSpecConstantTrue %bool
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %again = OpVariable %pointer Function
    OpSelectionMerge %end None
    OpBranchConditional %yes %body %header
    %header = OpLabel
    OpLoopMerge %after %body None
    OpBranch %body
    %body = OpLabel
    %old = OpLoad %bool %again
    OpStore %again %yes
    OpBranchConditional %old %header %after
    %after = OpLabel
    OpBranch %end
    %end = OpLabel
    OpReturn
    OpFunctionEnd)");
  const Result<Binary> binary = run_backend(words, {.validate = GENERATE(true, false)});
  REQUIRE_FALSE(binary);
  CHECK(binary.error().message.starts_with("invalid SPIR-V"));
}

TEST_CASE("a module beyond the grammar passes through, and says why") {
  Words words = test::compile_glsl(test::sample_shader, Stage::frag);
  words.insert(words.begin() + 5, {2 << 16 | 17, 60'000});  // OpCapability
  const Binary binary = run_backend(words, {}).value();
  CHECK(binary.words == words);
  CHECK(binary.unoptimized_because.contains("60000"));
  CHECK_FALSE(run_backend(words, {.lower = {"all"}}));
}
