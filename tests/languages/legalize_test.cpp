// HLSL that copies textures, samplers and buffers, which Vulkan does not allow.
#include <algorithm>
#include <catch2/catch.hpp>
#include <sstream>

#include "tests/harness/compute.hpp"
#include "tests/harness/project.hpp"
#include "tests/harness/spirv.hpp"

using namespace baker::test;

namespace {

/// Declarations, and the body of a compute shader. In the file they start on lines 2 and 3.
struct HlslShader {
  std::string declarations;
  std::string body;

  std::string text() const {
    return "[[vk::binding(0)]] RWStructuredBuffer<uint> data; [[vk::binding(2)]] SamplerState linear_filter; "
           "[[vk::binding(3)]] Texture2D<uint> day; [[vk::binding(4)]] Texture2D<uint> night; "
           "[[vk::binding(5)]] Texture2D<uint> maps[4]; [[vk::binding(6)]] Texture2D<uint> others[4]; "
           "[[vk::binding(7)]] RWBuffer<uint> bins; [[vk::binding(8)]] RWBuffer<uint> counts[4];\n" +
           declarations + "\n[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { " + body +
           " }\n";
  }
};

const std::vector<std::vector<std::string>> all_levels = {
    {"-O0"}, {"-Os"}, {"-O"}, {"-O0", "-g"}, {"-gVS"}, {"-O", "-g", "--target-env=vulkan1.2"}};

Outcome compile(const Scratch& folder, const std::string& text, std::vector<std::string> flags,
                const std::string& stage = "comp") {
  folder.write("a.hlsl", text);
  flags.insert(flags.begin(), {"glslc", "--strict", "-fshader-stage=" + stage, "a.hlsl", "-o-"});
  return folder.baker(flags);
}

/// Older validators accept these, so the test looks for itself.
bool copies_a_resource(const std::string& assembly) {
  std::vector<std::string> types;
  std::istringstream lines(assembly);
  for (std::string line; std::getline(lines, line);) {
    std::string id, equals, op, first, second;
    std::istringstream(line) >> id >> equals >> op >> first >> second;
    const auto is_resource = [&](const std::string& type) { return std::ranges::count(types, type) != 0; };
    if (op == "OpTypeImage" || op == "OpTypeSampler" || (op == "OpTypeArray" && is_resource(first)))
      types.push_back(id);
    if (op == "OpTypePointer" && first != "UniformConstant" && is_resource(second)) return true;
    if ((op == "OpPhi" || op == "OpSelect" || op == "OpTypeStruct") && is_resource(first)) return true;
  }
  return false;
}

std::vector<uint32_t> legalized(const Scratch& folder, const std::string& text,
                                const std::vector<std::string>& flags, const std::string& stage = "comp") {
  const Outcome outcome = compile(folder, text, flags, stage);
  INFO(text << flags[0] << ' ' << flags.back() << '\n' << outcome.err);
  REQUIRE(outcome.status == 0);
  std::vector<uint32_t> module = words_of(outcome.out);
  CHECK(validation_errors(module) == "");
  CHECK_FALSE(copies_a_resource(disassemble(module)));
  return module;
}

/// Optimized code is canonical, so the shader must give the same bytes as one that names its resources.
void check_same_as(const HlslShader& shader, const std::string& direct_body) {
  const Scratch folder;
  for (const std::vector<std::string>& level : all_levels) legalized(folder, shader.text(), level);
  INFO(shader.text());
  CHECK(disassemble(legalized(folder, shader.text(), {"-O"})) ==
        disassemble(legalized(folder, HlslShader{"", direct_body}.text(), {"-O"})));
}

void check_refused(const HlslShader& shader, const std::string& start_of_error) {
  const Scratch folder;
  for (const std::vector<std::string>& level : all_levels) {
    const Outcome outcome = compile(folder, shader.text(), level);
    INFO(shader.text() << level[0]);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Catch::Matchers::StartsWith(start_of_error));
  }
}

}  // namespace

TEST_CASE("legalize: a texture in a struct") {
  const std::string layer = "struct Layer { Texture2D<uint> map; uint sum; }; ";
  const std::string sum = "uint sum = 7; for (uint i = 0; i < id.x; i++) sum += day.Load(i); data[0] = sum;";
  check_same_as({layer + "void add(inout Layer l, uint i) { l.sum += l.map.Load(i); }",
                 "Layer l = {day, 7}; for (uint i = 0; i < id.x; i++) add(l, i); data[0] = l.sum;"},
                sum);
  check_same_as({"struct Layer { Texture2D<uint> map; uint sum; void add(uint i) { sum += map.Load(i); } }; "
                 "static Layer l = {day, 7};",
                 "for (uint i = 0; i < id.x; i++) l.add(i); data[0] = l.sum;"},
                sum);
  check_same_as(
      {layer + "Layer make(uint k) { Layer l = {night, 1}; if (k == 0) return l; l.sum = 2; return l; }",
       "Layer l = make(id.x); data[0] = l.map.Load(0) * l.sum;"},
      "uint gain = id.x == 0 ? 1u : 2u; data[0] = night.Load(0) * gain;");
  check_same_as(
      {layer, "Layer a = {day, 1}, b = {day, 2}; Layer l = id.x == 0 ? a : b; data[0] = l.map.Load(0);"},
      "data[0] = day.Load(0);");
  check_same_as({"struct Large { Texture2D<uint> map; uint4 weights[200]; }; uint get(Large l) { return "
                 "l.map.Load(0); }",
                 "Large l; l.map = night; data[0] = get(l);"},
                "data[0] = night.Load(0);");
}

TEST_CASE("legalize: a choice that is made at compile time") {
  check_same_as({"Texture2D<uint> pick(uint k) { if (k == 0) return day; return night; }",
                 "data[0] = pick(0).Load(0); data[1] = pick(1).Load(0);"},
                "data[0] = day.Load(0); data[1] = night.Load(0);");
  check_same_as({"uint get(bool dark) { return (dark ? night : day).Load(0); }", "data[0] = get(true);"},
                "data[0] = night.Load(0);");
  check_same_as({"", "Texture2D<uint> t; if (id.x > 0) t = maps[2]; data[0] = t.Load(0);"},
                "data[0] = maps[2].Load(0);");
  check_same_as(
      {"",
       "Texture2D<uint> a = day, b = night; "
       "[loop] for (int i = 0; i < 3; i++) { data[i] = a.Load(0); Texture2D<uint> c = a; a = b; b = c; }"},
      "data[0] = day.Load(0); data[1] = night.Load(0); data[2] = day.Load(0);");
}

TEST_CASE("legalize: an array of textures") {
  const std::string get = "uint get(Texture2D<uint> a[4], uint i) { return a[i].Load(0); }";
  check_same_as({get, "data[0] = get(maps, id.x); data[1] = get(others, 3) + get(maps, id.y);"},
                "data[0] = maps[id.x].Load(0); data[1] = others[3].Load(0) + maps[id.y].Load(0);");
  check_same_as(
      {"struct Set { Texture2D<uint> a[4]; uint sum; }; "
       "void add(inout Set s, uint i) { s.sum += s.a[i].Load(0); }",
       "Set s; s.a = others; s.sum = 7; for (uint i = 0; i < id.x; i++) add(s, i); data[0] = s.sum;"},
      "uint sum = 7; for (uint i = 0; i < id.x; i++) sum += others[i].Load(0); data[0] = sum;");
  check_same_as(
      {get, "Texture2D<uint> a[4]; for (int i = 0; i < 4; i++) a[i] = maps[i]; data[0] = get(a, id.x);"},
      "data[0] = maps[id.x].Load(0);");
  check_same_as(
      {"",
       "Texture2D<uint> a[2]; a[0] = night; a[1] = day; for (int i = 0; i < 2; i++) data[i] = a[i].Load(0);"},
      "data[0] = night.Load(0); data[1] = day.Load(0);");
}

TEST_CASE("legalize: an atomic operation on a copy of an image") {
  const std::string direct = "InterlockedAdd(bins[id.x], 1);";
  for (const char* qualifier : {"", "const", "inout"}) {
    check_same_as(
        {std::string("void count(") + qualifier + " RWBuffer<uint> b, uint i) { InterlockedAdd(b[i], 1); }",
         "RWBuffer<uint> copy = bins; count(copy, id.x);"},
        direct);
  }
  check_same_as({"struct Target { RWBuffer<uint> b; }; static Target target = {bins};",
                 "InterlockedAdd(target.b[id.x], 1);"},
                direct);
  check_same_as({"void count(RWBuffer<uint> b[4], uint2 i) { InterlockedAdd(b[i.y][i.x], 1); }",
                 "count(counts, id.xy);"},
                "InterlockedAdd(counts[id.y][id.x], 1);");
}

TEST_CASE("legalize: a structured buffer as a parameter") {
  check_same_as({"void clear(RWStructuredBuffer<uint> b) { b[1] = 0; }", "clear(data);"}, "data[1] = 0;");
  const Scratch folder;
  const HlslShader appends{
      "AppendStructuredBuffer<uint> list; void add(AppendStructuredBuffer<uint> to, uint value) { "
      "to.Append(value); }",
      "add(list, id.x);"};
  for (std::vector<std::string> level : all_levels) {
    level.emplace_back("-fauto-bind-uniforms");
    CHECK(disassemble(legalized(folder, appends.text(), level)).contains("OpAtomicIAdd"));
  }
}

TEST_CASE("legalize: a discard in the step of a loop") {
  const Scratch folder;
  const std::string text = R"([[vk::binding(0)]] Texture2D<uint> mask;
uint stride(Texture2D<uint> t, uint i) { if (t.Load(i) > 0) discard; return 1; }
float4 main(float4 p : SV_Position) : SV_Target {
  float4 sum = 0;
  for (uint i = 0; i < p.x; i += stride(mask, i)) sum += i;
  return sum;
})";
  for (const std::vector<std::string>& level : all_levels)
    CHECK(disassemble(legalized(folder, text, level, "frag")).contains("OpKill"));
}

TEST_CASE("legalize: a method of a struct in a buffer or in groupshared memory") {
  const Scratch folder;
  const std::string text = R"(struct Item {
  uint values[2];
  bool doubles;
  uint factor() { return doubles ? 2 : 1; }
  void scale() { uint old[2] = values; values[0] = old[1] * factor(); doubles = false; }
};
struct Counter { uint total; void add(uint amount) { InterlockedAdd(total, amount); } };
[[vk::binding(0)]] RWStructuredBuffer<Item> items;
groupshared Counter counter;
[numthreads(1, 1, 1)] void main() {
  items[1].scale();
  counter.total = 30;
  counter.add(items[1].values[0]);
  items[0].values[0] = counter.total;
})";
  for (const std::vector<std::string>& level : all_levels) {
    CHECK(run_compute(legalized(folder, text, level), std::vector<uint32_t>{0, 1, 2, 3, 4, 5}) ==
          std::vector<uint32_t>{38, 1, 2, 8, 4, 0});
  }
}

TEST_CASE("legalize: what is impossible is an error at its line, with or without debug information") {
  const std::string chosen = "a.hlsl:4: error: this texture, sampler or buffer is chosen at run time";
  check_refused({"", "Texture2D<uint> t = day; if (id.x > 0) t = night;\n data[0] = t.Load(0);"}, chosen);
  check_refused({"", "Texture2D<uint> t = maps[0]; if (id.x > 0) t = maps[1];\n data[0] = t.Load(0);"},
                chosen);
  check_refused({"", "RWBuffer<uint> b = bins; if (id.x > 0) b = counts[1];\n InterlockedAdd(b[0], 1);"},
                chosen);
  // The texture of the previous trip is not the one of this trip.
  check_refused(
      {"", "Texture2D<uint> t; for (uint i = 0; i < id.x; i++) {\n data[i] = t.Load(0);\n t = maps[i]; }"},
      chosen);
  check_refused({"uint get(Texture2D<uint> a[4], uint i) { return a[i].Load(0); }",
                 "Texture2D<uint> a[4] = maps; a[1] = day; data[0] = get(a, id.x);"},
                "a.hlsl:2: error: a local array of textures or samplers");
  check_refused({"", "Texture2D<uint> a[2] = {day, night};\n data[0] = a[0].Load(0);"},
                "a.hlsl:3: error: the front end");
  check_refused({"groupshared uint total; void add(inout uint to) { InterlockedAdd(to, 1); }", "add(total);"},
                "a.hlsl:2: error: an atomic operation needs");
  check_refused({"groupshared Texture2D<uint> t;", "t = day;\n data[0] = t.Load(0);"},
                "a.hlsl:3: error: Vulkan does not allow a texture");
  check_refused({"[[vk::binding(9)]] cbuffer Material { Texture2D<uint> map; uint gain; };",
                 "data[0] = map.Load(0) * gain;"},
                "a.hlsl:3: error: Vulkan has no descriptor");
  check_refused(
      {"[[vk::binding(9)]] RWByteAddressBuffer all[2]; void put(RWByteAddressBuffer b) { b.Store(0, 1); }",
       "put(all[1]);"},
      "a.hlsl:3: error: the front end cannot pass this buffer");
}

TEST_CASE("legalize: a constant axis may choose a texture, and an error names the included file") {
  const Project project;
  project.write(
      "baker.yaml",
      "shaders: {a: {source: a.comp.hlsl, permutations: {MODE: {values: [0, 1], constant_id: 0}}}}");
  project.write("a.comp.hlsl", HlslShader{"#include \"get.hlsli\"", "data[0] = get(id.x);"}.text());
  project.write("get.hlsli", R"([[vk::constant_id(0)]] const uint MODE = 0;
uint get(uint x) {
  Texture2D<uint> t = day;
  if (MODE == 1) t = night;
  if (MODE == 2) { if (x > 0) t = night; }
  return t.Load(0);
})");
  REQUIRE(project.bake({"--strict"}).status == 0);
  CHECK(disassemble(words_of(project.read("out/a/0.spv"))).contains("Binding 3"));
  CHECK(disassemble(words_of(project.read("out/a/1.spv"))).contains("Binding 4"));

  project.edit("baker.yaml", "[0, 1]", "[0, 1, 2]");
  const Baked baked = project.bake({"--no-cache"});
  CHECK(baked.failed == 1);
  CHECK_THAT(baked.err, Catch::Matchers::Contains("get.hlsli:6: "));
}
