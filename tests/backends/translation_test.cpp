// The slots, names and errors of translations.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/harness/project.hpp"

namespace baker::test {
namespace {

using Slots = std::map<std::string, std::string>;

/// a.frag, with the axes A and B, for a backend called "api".
struct OneShader : Scratch {
  OneShader(const std::string& backend, const std::string& declarations, const std::string& body) {
    write("baker.yaml",
          "target: vulkan1.2\nshaders: {a.frag: {permutations: {A: bool, B: bool}}}\n"
          "backends: {api: {" +
              backend + "}}\n");
    write("a.frag", "#version 450\n" + declarations +
                        "\nlayout(location = 0) out vec4 colour;\n"
                        "void main() {\n  colour = vec4(A, B, 0, 1);\n" +
                        body + "\n}\n");
  }

  Outcome bake() const { return baker({"bake", "--strict", "--reflection", "-o", "out"}); }

  /// As {"albedo", "t3 space1"}.
  Slots slots(int index) const {
    const Outcome baked = bake();
    INFO(baked.err);
    REQUIRE(baked.status == 0);
    Slots slots;
    const auto reflection = nlohmann::json::parse(read(fmt::format("out/api/a.frag/{}.json", index)));
    for (const nlohmann::json& each : reflection.at("native").at("bindings")) {
      std::string& slot = slots[each.at("name")] = each.at("kind");
      if (each.contains("slot")) slot += each["slot"].dump();
      if (each.contains("space")) slot += " space" + each["space"].dump();
    }
    return slots;
  }
};

const std::string resources = R"(
layout(push_constant) uniform Draw { float gain; } draw;
layout(set = 0, binding = 0) uniform sampler2D first;
layout(set = 0, binding = 1) uniform Frame { vec4 tint; } frame;
layout(set = 1, binding = 2) uniform sampler2D second;)";
const std::string uses = R"(
#if A
  colour += texture(first, vec2(0.5));
#endif
  colour += draw.gain * frame.tint * texture(second, vec2(0.5));)";

TEST_CASE("translation: a slot follows from the set and binding, whatever else a permutation uses") {
  const auto [backend, expected] = GENERATE(table<std::string, Slots>({
      {"format: msl",
       {{"draw", "buffer24"}, {"frame", "buffer1"}, {"second", "texture18"}, {"secondSmplr", "sampler10"}}},
      {"format: essl", {{"draw", "uniform"}, {"Frame", "uniform_block1"}, {"second", "texture_unit18"}}},
      {"format: glsl, gl_push_constants: buffer, set_slots: [2, 5]",
       {{"Draw", "uniform_block20"}, {"Frame", "uniform_block3"}, {"second", "texture_unit7"}}},
      {"format: hlsl, slots: [second=3], push_constant_slot: 7",
       {{"Draw", "b7"}, {"Frame", "b1"}, {"second", "t3"}, {"_second_sampler", "s3"}}},
      {"format: hlsl, shader_model: 5.1",
       {{"Draw", "b0 space8"},
        {"Frame", "b1 space0"},
        {"second", "t2 space1"},
        {"_second_sampler", "s2 space1"}}},
  }));
  CAPTURE(backend);
  const OneShader shader(backend, resources, uses);
  CHECK(shader.slots(0) == expected);
  const Slots with_first = shader.slots(1);
  CHECK(with_first.contains("first"));
  CHECK(std::ranges::includes(with_first, expected));
}

TEST_CASE("translation: a slot that moves changes the layout hash") {
  const auto layout_with = [](const std::string& backend) {
    const OneShader shader(backend, resources, uses);
    shader.bake();
    return json_at(shader.read("out/api/a.frag/0.json"), "/layout");
  };
  CHECK(layout_with("format: msl") == layout_with("format: msl, version: 3.0"));
  CHECK(layout_with("format: msl") != layout_with("format: msl, slots: [second=3]"));
}

TEST_CASE("translation: a slot that is taken twice, or that the API lacks, is an error") {
  CHECK(OneShader("format: msl, set_slots: [2, 0]", resources, uses)
            .bake()
            .err.contains("first (set 0, binding 0) and second (set 1, binding 2) would both take texture 2; "
                          "move one with"));
  CHECK(OneShader("format: hlsl, slots: [second=16]", resources, uses)
            .bake()
            .err.contains("would start at register s16, and the last is 15"));
}

TEST_CASE("translation: what an API lacks is one error, with the backend and the permutations") {
  const std::string declarations = "layout(binding = 0) buffer Data { uint bits; double wide; } data;";
  const OneShader shader("format: essl", declarations, "#if B\ncolour.x += data.bits;\n#endif");
  const Outcome baked = shader.bake();
  CHECK(baked.status == 1);
  CHECK(occurrences(baked.err, "storage buffers") == 1);
  CHECK(
      baked.err.contains("error: cannot translate storage buffers to GLSL ES 300; that needs GLSL ES 310\n"
                         "  in 2 of 4 permutations of a.frag, all with B=1, for the backend api\n"));
  CHECK(shader.exists("out/api/a.frag/1.glsl"));
  CHECK_FALSE(shader.exists("out/api/a.frag/2.glsl"));
}

TEST_CASE("translation: an error names the lowering or the extension that gets around it") {
  const auto [declarations, body, advice,
              option] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"", "colour.x = bitCount(uint(gl_FragCoord.x));", "add 'lower: [bit_count]'", "lower: [bit_count]"},
      {"", "colour.x = gl_ClipDistance[0];", "list GL_EXT_clip_cull_distance under 'gl_extensions'",
       "gl_extensions: [GL_EXT_clip_cull_distance]"},
  }));
  CHECK(OneShader("format: essl", declarations, body).bake().err.contains(advice));
  CHECK(OneShader("format: essl, " + option, declarations, body).bake().err == "");
}

TEST_CASE("translation: stages that OpenGL would not link are an error of their group") {
  const Scratch project;
  project.write("a.vert",
                "#version 450\nlayout(binding = 0) uniform Frame { vec4 place; };\n"
                "void main() { gl_Position = place; }\n");
  project.write("a.frag",
                "#version 450\nlayout(binding = 1) uniform Frame { vec4 tint; };\n"
                "layout(location = 0) out vec4 colour;\nvoid main() { colour = tint; }\n");
  const auto check_with = [&](const std::string& option) {
    project.write("baker.yaml",
                  "shaders: {a.vert: a.vert, a.frag: a.frag}\ngroups: {a: [a.vert, a.frag]}\n"
                  "backends: {metal: {format: msl}, web: {format: essl" +
                      option + "}}");
    return project.baker({"check"}).err;
  };
  CHECK(occurrences(check_with(""), "error: ") == 1);
  CHECK(
      check_with("").contains("in the group a for the backend web, the vert and frag stages declare Frame"));
  CHECK(check_with(", gl_uniform_names: per_stage") == "");
}

TEST_CASE("translation: options choose the y axis and the range of depth") {
  const Scratch project;
  project.write("a.vert",
                "#version 450\nlayout(location = 0) in vec4 at;\nvoid main() { gl_Position = at; }\n");
  const auto code_with = [&](const std::string& options) {
    project.write("baker.yaml", "format: glsl\nshaders: {a: a.vert}\n" + options);
    REQUIRE(project.baker({"bake", "-o", "out"}).status == 0);
    return project.read("out/a/0.glsl");
  };
  CHECK(code_with("").contains("gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;"));
  CHECK_FALSE(code_with("").contains("gl_Position.y"));
  CHECK_FALSE(code_with("gl_clip_depth: zero_to_one").contains("gl_Position.z"));
  CHECK(code_with("flip_y: true").contains("gl_Position.y = -gl_Position.y;"));
}

TEST_CASE("translation: only the last stage of a group converts the position, before each vertex") {
  const Scratch project;
  project.write("a.vert",
                "#version 450\nlayout(location = 0) in vec4 at;\nvoid main() { gl_Position = at; }\n");
  project.write("a.geom",
                "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\n"
                "void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }\n");
  project.write("a.frag", "#version 450\nvoid main() {}\n");
  const std::string manifest =
      "format: glsl\nflip_y: true\nshaders: {v: a.vert, g: a.geom, f: a.frag}\ngroups:\n  a: [v, g, f]\n";
  project.write("baker.yaml", manifest);
  REQUIRE(project.baker({"bake", "-o", "out"}).status == 0);
  CHECK_FALSE(project.read("out/v/0.glsl").contains("gl_Position."));
  CHECK(project.read("out/g/0.glsl").contains("gl_Position.y = -gl_Position.y;\n    EmitVertex();"));

  project.write("baker.yaml", manifest + "  b: [v, f]\nbackends: {gl: {format: glsl}}");
  CHECK(project.baker({"list"}).err.contains("v is the last stage before the rasterizer here, and not in"));
}

TEST_CASE("translation: GLSL ES gets one precision for a uniform, and no image that it cannot declare") {
  const OneShader shader("format: essl, version: 310", R"(
layout(binding = 0) uniform Frame { mediump vec4 tint; };
layout(binding = 1) uniform mediump sampler2D albedo;
layout(binding = 2, rgba8) uniform image2D picture;)",
                         R"(
  colour = tint * texture(albedo, vec2(0.5)) + imageLoad(picture, ivec2(0));
#if A
  imageStore(picture, ivec2(1), colour);
#endif)");
  CHECK(
      shader.bake().err.contains("the image picture is both read and written, which needs the format r32f"));
  CHECK(shader.read("out/api/a.frag/0.glsl").contains("{\n    vec4 tint;"));
  CHECK(shader.read("out/api/a.frag/0.glsl").contains("highp sampler2D albedo;"));
}

TEST_CASE("translation: an entry point that has the name of one of Metal's keywords gets another") {
  const OneShader shader("format: msl, entry: kernel", "", "");
  REQUIRE(shader.bake().status == 0);
  CHECK(json_at(shader.read("out/api/a.frag/0.json"), "/native/entry") == R"("kernel0")");
  CHECK(shader.read("out/api/a.frag/0.metal").contains(" kernel0("));
}

TEST_CASE("translation: OpenGL needs a varying to have all the elements and members of its output") {
  const auto [output, input, use] = GENERATE(table<std::string, std::string, std::string>({
      {"vec4 k[2];\nvoid main() { k[0] = k[1] = vec4(1); }", "vec4 k;", "k"},
      {"B { vec4 a; vec4 b; };\nvoid main() { a = b = vec4(1); }", "B { vec4 a; };", "a"},
  }));
  const Scratch project;
  project.write("a.vert", "#version 450\nlayout(location = 0) out " + output);
  project.write("a.frag", "#version 450\nlayout(location = 0) out vec4 colour;\nlayout(location = 0) in " +
                              input + "\nvoid main() { colour = " + use + "; }");
  project.write("baker.yaml", "format: glsl\nshaders: {v: a.vert, f: a.frag}\ngroups: {a: [v, f]}");
  CHECK(project.baker({"check"}).err.contains("OpenGL needs the vert stage to have an output of type"));
}

TEST_CASE("keep_names: optimized SPIR-V keeps the names of its interface, and no others") {
  const OneShader shader("format: spvasm, keep_names: interface", resources + "\nvec4 hidden[4];",
                         uses + "\nhidden[int(draw.gain)] = colour; colour += hidden[1];");
  REQUIRE(shader.bake().status == 0);
  const std::string text = shader.read("out/api/a.frag/0.spvasm");
  for (const char* name : {"\"second\"", "\"Frame\"", "\"frame\"", "\"tint\"", "\"gain\"", "\"colour\""})
    CHECK(text.contains(name));
  CHECK_FALSE(text.contains("hidden"));
  CHECK_FALSE(text.contains("first"));
}

}  // namespace
}  // namespace baker::test
