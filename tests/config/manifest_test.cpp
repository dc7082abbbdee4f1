#include <catch2/catch.hpp>
#include <filesystem>

#include "config/starter.hpp"
#include "config/words.hpp"
#include "tests/config/manifest_folder.hpp"

namespace baker::config {
namespace {

using Names = std::vector<std::string_view>;
using Cases = std::initializer_list<std::pair<std::string, std::string>>;
using test::ManifestFolder;

}  // namespace

TEST_CASE("manifest: a shader's options go over those at the top") {
  const ManifestFolder folder;
  const Project project = folder.project(R"(
version: 1
target: vulkan1.2
include_dirs: [lib, ./common//glsl/]
mounts: {/Plugin: plugins, /Plugin/Water/: ..\water}
defines: {A: 1, B: 2}
lower: [int64]
auto_bind: yes
shaders:
  plain: b.vert
  own:
    source: a.frag
    stage: comp
    optimize: size
    auto_bind: False
    fast_math: true
    entry: shade
    lower: []
    include_dirs: mine
    defines: {B: 3, C: 4}
)");
  const Shader& plain = project.shaders.at(0);
  CHECK(plain.stage == Stage::vert);
  CHECK(test::applied(plain.options) ==
        CompileOptions{.target = Target::vulkan1_2, .auto_bind = true, .backend = {.lower = {"int64"}}});
  CHECK(plain.options.include_dirs == std::vector<Path>{"lib", "common/glsl"});
  CHECK(plain.options.mounts == std::vector<Mount>{{"/Plugin/Water", "../water"}, {"/Plugin", "plugins"}});
  CHECK(plain.options.defines == std::vector<Define>{{"A", "1"}, {"B", "2"}});
  const Shader& own = project.shaders.at(1);
  CHECK(own.stage == Stage::comp);
  CHECK(project.resolve(own.source) == folder.path("a.frag"));
  CHECK(test::applied(own.options) ==
        CompileOptions{.target = Target::vulkan1_2,
                       .entry = "shade",
                       .backend = {.optimize = Optimize::size, .fast_math = true}});
  CHECK(own.options.include_dirs == std::vector<Path>{"mine", "lib", "common/glsl"});
  CHECK(own.options.mounts == plain.options.mounts);
  CHECK(own.options.defines == std::vector<Define>{{"A", "1"}, {"B", "3"}, {"C", "4"}});
}

TEST_CASE("manifest: register shifts merge by letter, and HLSL's options leave GLSL alone") {
  const Options options = ManifestFolder()
                              .project(R"(
register_shifts: {t: 100, s: 200}
invert_y: true
shaders: {a.frag: {register_shifts: {b: 1, s: 2}, shader_model: 6.6}}
)")
                              .shaders[0]
                              .options;
  CHECK(test::applied(options, Language::hlsl).front ==
        FrontEndOptions{
            .bases = {.sampler = 2, .texture = 100, .ubo = 1}, .invert_y = true, .shader_model = "6.6"});
  CHECK(test::applied(options) == CompileOptions{});
}

TEST_CASE("manifest: an absolute path is shortened only if it is inside the real project folder", "[linux]") {
  const ManifestFolder folder;
  folder.write("deep/inner/b.vert", "");
  std::filesystem::create_directory_symlink("deep/inner", folder.path("link"));
  CHECK(Project{.root = folder.path("deep/..")}.shorten(folder.path("a.frag")) == "a.frag");
  CHECK(Project{.root = folder.path("link/..")}.shorten(folder.path("a.frag")) == folder.path("a.frag"));
}

TEST_CASE("manifest: a stage may have any of its usual names") {
  const ManifestFolder folder;
  for (const auto& [name, stage] : {std::pair("vertex", Stage::vert),
                                    {"Pixel", Stage::frag},
                                    {"CS", Stage::comp},
                                    {"tess_control", Stage::tesc},
                                    {"domain", Stage::tese},
                                    {"ClosestHit", Stage::rchit},
                                    {"any-hit", Stage::rahit},
                                    {"FRAG", Stage::frag}}) {
    CHECK(folder.shader(std::string("stage: ") + name).stage == stage);
  }
}

TEST_CASE("manifest: values stay the text that was typed") {
  const Project project = ManifestFolder().project(R"yaml(
defines:
  A: 1.10
  B: 010
  C: off
  D: null
  EMPTY:
  NULL: 0x1F
  F: vec2(1.0, 2.0)
shaders: {a.frag: {permutations: {MODE: [NULL, 1.0, 1.00, True]}}}
)yaml");
  CHECK(project.shaders[0].options.defines == std::vector<Define>{{"A", "1.10"},
                                                                  {"B", "010"},
                                                                  {"C", "off"},
                                                                  {"D", "null"},
                                                                  {"EMPTY", ""},
                                                                  {"NULL", "0x1F"},
                                                                  {"F", "vec2(1.0, 2.0)"}});
  CHECK(names_of(project.shaders[0].axes[0].values) == Names{"NULL", "1.0", "1.00", "True"});
}

TEST_CASE("manifest: a file saved on Windows reads as a clean one") {
  const ManifestFolder folder;
  folder.write(
      "post/fl\xC3\xA8"
      "che.frag",
      "");
  const Project project = folder.project(
      "\xEF\xBB\xBF"
      "defines:\r\n  A:\tnull \r\n\t# d\xE9j\xE0\r\n\r\nshaders:\r\n  arrow: post\\fl\xC3\xA8"
      "che.frag");
  CHECK(project.shaders[0].source ==
        "post/fl\xC3\xA8"
        "che.frag");
  CHECK(project.shaders[0].options.defines == std::vector<Define>{{"A", "null"}});
  CHECK(folder.messages(std::string("\xFF\xFEs\0h\0", 6)).ends_with("save it as UTF-8"));
}

TEST_CASE("manifest: a lone CR ends a comment, and a no-break space is named") {
  const ManifestFolder folder;
  CHECK(test::applied(folder.project("# note\rdebug: true\nshaders:\r  a.frag:\r").shaders[0].options)
            .backend.debug);
  CHECK(folder.messages("# \u00A0\nshaders:\u00A0{a.frag: }")
            .starts_with("2:9: error: this is a no-break space"));
}

TEST_CASE("manifest: anchors and merge keys share settings") {
  const Project project = ManifestFolder().project(R"(
shaders:
  a.frag: {permutations: &common {X: bool, Y: flag}}
  b.vert: {permutations: {W: bool, <<: *common, Y: [1, 2, 3]}}
)");
  CHECK(names_of(project.shaders[1].axes) == Names{"W", "X", "Y"});
  CHECK(project.shaders[1].combinations() == 12);
}

TEST_CASE("manifest: a mistake gets its line, its column and a suggestion") {
  const ManifestFolder folder;
  for (const auto& [text, expected] : Cases{
           {"taget: vulkan1.2\nshaders: {a.frag: }",
            "1:1: error: unknown key 'taget'; did you mean 'target'?"},
           {"optimize: fast\nshaders: {a.frag: }",
            "1:11: error: unknown optimization goal 'fast'; choose from none, size, performance"},
           {"target: vulkan1.9\nshaders: {a.frag: }",
            "1:9: error: unknown target 'vulkan1.9'; choose from vulkan1.0, vulkan1.1, vulkan1.2, vulkan1.3, "
            "vulkan1.4, opengl4.5, dxil"},
           {"shaders:\n  a.frag:\n  exclude:",
            "3:3: error: 'exclude' is a key of a shader; indent it below one"},
           {"lower: [int46]\nshaders: {a.frag: }",
            "1:9: error: unknown lowering 'int46'; did you mean 'int64'?"},
           {"debug:\nshaders: {a.frag: }", "1:1: error: expected true or false, found nothing"},
           {"shaders:\n  a: a.frag\n  a: b.vert", "3:3: error: 'a' was already given on line 2; keep one"},
           {"shaders:\n  a: a.farg", "2:6: error: there is no file 'a.farg'; did you mean 'a.frag'?"},
#ifdef __linux__
           {"shaders:\n  a: A.frag", "2:6: error: there is no file 'A.frag'; did you mean 'a.frag'?"},
#endif
           {"shaders:\n\ta: a.frag", "2:1: error: YAML cannot be indented with tabs; use spaces"},
           {"```yaml\nshaders: {a.frag: }\n```",
            "1:1: error: not valid YAML: unknown token; remove the Markdown code fence"},
           {"shaders: [a.frag]", "1:10: error: expected 'name: value' pairs, found a list"},
           {"version: 2\nnovelty: 1", "1:10: error: this release reads 'version: 1', not '2'"},
           {"", "1:1: error: there are no shaders; list them under 'shaders', as in 'blit: blit.frag'"},
           {"shaders: {a.frag: }\n---\ndebug: true",
            "3:1: error: a manifest is one YAML document, and this starts a second"},
           {"mounts: {Water: .}\nshaders: {a.frag: }",
            "1:10: error: a mount is named like /Plugin/Water, not 'Water'"},
           {"shaders: {a.frag: }\nprofiles: {low: {only: Q}}",
            "2:24: error: unknown axis 'Q'; there are none"},
       }) {
    CHECK(folder.messages(text) == expected);
    CHECK_FALSE(folder.load(text).project);
  }
  CHECK(folder.messages("shaders: {a.frag: }\nprofiles: {editor: }", "editr") ==
        "2:11: error: unknown profile 'editr'; did you mean 'editor'?");
}

TEST_CASE("manifest: mistakes in a shader are all reported") {
  const ManifestFolder folder;
  const std::string axes = "permutations: {LIT: bool, TYPE: [f16, f32]},\n";
  for (const auto& [settings, expected] : Cases{
           {"language: hsl,\ncompiler: dxcc",
            "2:11: error: unknown language 'hsl'; did you mean 'hlsl'?\n"
            "3:11: error: unknown compiler 'dxcc'; did you mean 'dxc'?"},
           {"stage: fragmnet", "2:8: error: unknown stage 'fragmnet'; did you mean 'fragment'?"},
           {"shader_model: 5.0", "2:15: error: expected a shader model such as 6.2"},
           {"entry: 2d", "2:8: error: expected the name of a function, such as main"},
           {"register_shifts: {c: 1}", "2:19: error: unknown kind of register 'c'; choose from b, t, s, u"},
           {"stage: frg", "2:8: error: unknown stage 'frg'; did you mean 'frag'?"},
           {"permutations: {A: boolean}",
            "2:19: error: an axis is 'bool', 'flag' or a list such as [0, 1, 2]; did you mean 'bool'?"},
           {"permutations: {A: []}", "2:19: error: an axis needs from 1 to 65536 values"},
           {"permutations: {A: [1, 1]}", "2:23: error: the value '1' is listed twice; keep one"},
           {"permutations: {A: {values: [1, 2], default: 3}}",
            "2:45: error: axis A has no value '3'; choose from 1, 2"},
           {"permutations: {A: {values: [x], constant_id: 0}}",
            "2:46: error: a constant's value is a number, true or false, not 'x'"},
           {"permutations: {A: bool, B: {values: {b: {A: 1}}}}",
            "2:25: error: axes A and B both set A; leave it to one"},
           {"permutations: {A: {values: bool, when: A}}",
            "2:40: error: the 'when' of A tests that axis itself; use 'exclude'"},
           {axes + "exclude: ['LIT && !LTI']", "3:20: error: unknown axis 'LTI'; did you mean 'LIT'?"},
           {axes + "exclude: [TYPE == f17]",
            "3:19: error: axis TYPE has no value 'f17'; did you mean 'f16'?"},
           {axes + "exclude: [LIT = 1]", "3:15: error: unexpected '='; did you mean '=='?"},
           {axes + "exclude: [LIT and TYPE]", "3:15: error: expected '&&' or '||', found 'and TYPE'"},
           {axes + "exclude: [(LIT]", "3:15: error: expected ')', found the end of the rule"},
           {axes + "exclude: [TYPE]",
            "3:11: error: the value 'f16' is neither true nor false; compare, as in TYPE == f16"},
           {axes + "exclude: [TYPE < 2]",
            "3:18: error: '<' compares numbers, and 'f16' is not one; use '==' or 'in (a, b)'"},
           {axes + "exclude: ['!LIT < 1']", "3:13: error: put a comparison in parentheses after '!'"},
           {axes + "exclude: [!LIT ]",
            "3:11: error: YAML reads a leading '!' as a tag; put the text in quotes"},
           {axes + "exclude: [! LIT]",
            "3:11: error: YAML reads a leading '!' as a tag; put the text in quotes"},
           {axes + "overrides: [{debug: true}]", "3:13: error: an override needs a rule under 'when'"},
           {axes + "list: [{LIT: 2}]", "3:8: error: axis LIT has no value '2'; choose from 0, 1"},
       }) {
    CHECK(folder.messages(ManifestFolder::manifest_of(settings)) == expected);
  }
}

TEST_CASE("manifest: a rule that matches nothing is a warning") {
  const ManifestFolder folder;
  const std::string text = R"(shaders:
  a.frag:
    permutations:
      LIT: bool
      SHADOWS: {values: bool, when: LIT}
      Q: {values: [0, 1], when: LIT > 1}
    exclude: [SHADOWS && !LIT, SHADOWS, SHADOWS && LIT]
    overrides: [{when: SHADOWS, debug: true}, {when: LIT, debug: true}]
  b.vert: {permutations: {X: bool}, exclude: [X, "!X"]}
profiles: {low: {only: Q > 5}}
)";
  CHECK(folder.load(text).project);
  CHECK(folder.messages(text) ==
        "6:33: warning: the rule 'LIT > 1' matches no permutation of a.frag\n"
        "7:15: warning: the rule 'SHADOWS && !LIT' matches no permutation of a.frag\n"
        "8:24: warning: the rule 'SHADOWS' matches no permutation of a.frag\n"
        "9:46: warning: these rules exclude every permutation of b.vert\n"
        "10:24: warning: the rule 'Q > 5' matches no permutation");
}

TEST_CASE("manifest: no name leaves the output folder") {
  const ManifestFolder folder;
  for (const char* name : {"..", "../x", "/tmp/x", "a/../../x", "a//b", ".hidden", "a\\\\b", "C:x", "a\\nb",
                           "a\\0b", "", "index.json", "a/0.spv"}) {
    CAPTURE(name);
    CHECK(
        folder.messages(fmt::format(R"(shaders: {{"{}": a.frag}})", name)).contains("cannot name a shader"));
  }
}

TEST_CASE("manifest: no value injects a directive") {
  const ManifestFolder folder;
  for (const char* value : {R"("1\n#error")", R"("1\r2")", R"("1\\")", R"("1 /*")", R"("#include")"}) {
    CAPTURE(value);
    for (const std::string& settings :
         {fmt::format("defines: {{A: {}}}", value), fmt::format("permutations: {{A: [{}]}}", value),
          fmt::format("permutations: {{A: {{values: {{x: {{B: {}}}}}}}}}", value)}) {
      CHECK(folder.messages(ManifestFolder::manifest_of(settings)).contains("a macro's value cannot hold"));
    }
  }
  CHECK(folder.messages(ManifestFolder::manifest_of(R"(defines: {"A 1\n#define B": 2})"))
            .contains("cannot name a macro"));
}

TEST_CASE("manifest: aliases, nesting and indices have limits") {
  const ManifestFolder folder;
  std::string doubling = "a0: &a0 [x, x]\n";
  for (int level = 1; level < 40; ++level)
    doubling += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
  CHECK(folder.messages(doubling).ends_with("aliases expand to more than 64 MB"));
  CHECK(folder.messages("a: &a [*a]") == "1:8: error: this alias is inside its own anchor");
  CHECK(folder.messages("a: " + std::string(5000, '[')).ends_with("a manifest may nest 32 levels"));
  CHECK(folder.messages(ManifestFolder::manifest_of("exclude: '" + std::string(5000, '(') + "'"))
            .ends_with("a rule may nest 64 parentheses"));
  std::string switches;
  for (int axis = 0; axis < 64; ++axis) switches += fmt::format("S{}: flag, ", axis);
  CHECK(folder.messages(ManifestFolder::manifest_of("permutations: {" + switches + "}")).contains("64 bits"));
}

TEST_CASE("manifest: a glob gives a shader for each match") {
  const ManifestFolder folder;
  for (const char* file :
       {"fx/blur.frag", "fx/bloom.comp.glsl", "fx/lib.glsl", "fx/.#blur.frag", "fx/old/dof.frag"})
    folder.write(file, "");
  if (!is_windows) std::filesystem::create_directory_symlink("..", folder.path("fx/old/loop"));

  const Project project = folder.project(R"(
shaders:
  post: {source: "fx/**", permutations: {HDR: bool}}
  post/blur.frag: fx/blur.frag
  "*": "?.vert"
)");
  CHECK(names_of(project.shaders) ==
        Names{"post/bloom.comp.glsl", "post/old/dof.frag", "post/blur.frag", "b.vert"});
  CHECK(project.shaders[0].stage == Stage::comp);
  CHECK(project.shaders[1].source == "fx/old/dof.frag");
  CHECK(project.shaders[1].axes.size() == 1);
  CHECK(project.shaders[2].axes.empty());
  CHECK(project.globbed_folders == std::vector<Path>{"fx", "fx/old", "."});
  CHECK(folder.messages("shaders: {x: fx/*.vert}") == "1:14: warning: 'fx/*.vert' matches no shader");
  CHECK(folder.messages("shaders: {x: '[ab].*'}").ends_with("the wildcards are *, **, ? and {a,b}"));
}

TEST_CASE("starter manifest: lists the shaders, their include folders and the macros that they test") {
  const ManifestFolder folder;
  folder.write("src/mesh #2.frag",
               "#include <util/fog.glsl>\r\n#if QUALITY >= 4 && defined(LIT) || WET // NOT_THIS\r\n#endif");
  folder.write("src/lib/util/fog.glsl", "#ifndef GUARD\n#define GUARD\n  # ifdef FOG\n#ifdef GL_ES\n");
  const Result<Starter> starter = starter_manifest(folder.path("src"), folder.path());
  REQUIRE(starter);
  CHECK(folder.messages(starter->text).empty());

  std::string text = starter->text;
  for (size_t at = 0; (at = text.find("      # ")) != text.npos;) text.erase(at + 6, 2);
  const Shader shader = folder.project(text).shaders.at(0);
  CHECK(shader.source == "src/mesh #2.frag");
  CHECK(shader.options.include_dirs == std::vector<Path>{"src/lib"});
  CHECK(names_of(shader.axes) == Names{"FOG", "LIT", "QUALITY", "WET"});
  CHECK(shader.axes[1].kind == AxisKind::flag);
  CHECK(names_of(shader.axes[2].values) == Names{"0", "1", "4"});
  CHECK(shader.axes[3].kind == AxisKind::boolean);
  CHECK_FALSE(starter_manifest(folder.path("src/lib"), folder.path()));
}

}  // namespace baker::config
