// Everyday mistakes, and what is said of them. An @ in a case is where a caret must stand.
#include <algorithm>
#include <catch2/catch.hpp>
#include <ranges>

#include "compiler/compile.hpp"
#include "compiler/source/preprocessor.hpp"
#include "tests/source/memory_files.hpp"

using namespace baker;

namespace {

const std::string declarations = R"(#version 460
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Sun { vec3 direction; float power; } sun;
layout(binding = 1) uniform sampler2D albedo;
struct Light { vec3 position; float radius; };
float lambert(vec3 n, vec3 l) { return dot(n, l); }
)";

struct Mistake {
  std::string code;
  std::string messages;  ///< A line for each message and note. A note starts with its place, if it has one.
};

std::vector<AnnotatedDiagnostic> messages_of(const std::string& source, bool debug) {
  CompileOptions options{.stage = Stage::frag, .target = Target::vulkan1_2};
  options.front_end = FrontEndChoice::native;
  options.backend.debug = debug;
  test::MemoryFiles files{{"main", source}};
  Preprocessor preprocessor(files);
  const CompileResult result = run_compile({preprocessor.text({"main"}, options), options});
  return preprocessor.annotate({"main"}, options, result.diagnostics, result.native_errors);
}

void check(const std::string& marked, const std::string& expected, bool debug = false) {
  std::string source = marked;
  std::erase(source, '@');
  const std::vector<AnnotatedDiagnostic> messages = messages_of(source, debug);
  std::string text;
  for (const auto& [diagnostic, annotation] : messages) {
    text += diagnostic.message + '\n';
    for (const DiagnosticNote& note : annotation.notes)
      text += (note.line != 0 ? fmt::format("{}:{}: ", note.line, note.column) : "") + note.message + '\n';
  }
  for (const auto& [diagnostic, annotation] : std::views::reverse(messages)) {
    size_t line_start = 0;
    for (uint32_t line = 1; line < diagnostic.line; ++line) line_start = source.find('\n', line_start) + 1;
    if (diagnostic.column != 0) source.insert(line_start + diagnostic.column - 1, "@");
  }
  CHECK(source == marked);
  CHECK(text == expected + '\n');
}

void check_statements(std::initializer_list<Mistake> mistakes) {
  for (const auto& [code, messages] : mistakes)
    check(declarations + "void main() {\n  " + code + "\n}\n", messages);
}

void check_declarations(std::initializer_list<Mistake> mistakes) {
  for (const auto& [code, messages] : mistakes) check(declarations + code + "\nvoid main() {}\n", messages);
}

}  // namespace

TEST_CASE("mistakes: names") {
  check_statements({
      {"colour.x = @sunn.power * sunn.power; colour.y = @sunn.power;",
       "'sunn' : undeclared identifier; did you mean 'sun'?\n"
       "'sunn' : undeclared identifier; did you mean 'sun'?"},
      {"colour.x = @power;", "'power' : undeclared identifier; did you mean 'sun.power'?"},
      {"colour.x = @Sun.power;",
       "'Sun' : the name of a block is not a variable; did you mean 'sun'?\n"
       "4:29: it is declared here"},
      {"colour.x = sun.@powr;", "'powr' : no such field in structure 'Sun'; did you mean 'power'?"},
      {"Light light; colour.x = light.@radious;",
       "'radious' : no such field in structure 'Light'; did you mean 'radius'?"},
      {"colour.x = @lambret(normal, normal);",
       "'lambret' : no matching overloaded function found; did you mean 'lambert'?"},
      {"colour.xyz = @normalise(normal);",
       "'normalise' : no matching overloaded function found; did you mean 'normalize'?"},
      {"colour = @gl_FragCood;", "'gl_FragCood' : undeclared identifier; did you mean 'gl_FragCoord'?"},
      {"colour = @gl_Position;",
       "'gl_Position' : undeclared identifier; it is not available in a frag shader"},
      {"@gl_FragColor = vec4(1);",
       "'gl_FragColor' : undeclared identifier; declare an output instead, as in 'layout(location = 0) out "
       "vec4 color;'"},
      {"colour = @texture2D(albedo, normal.xy);",
       "'texture2D' : cannot construct this type; did you mean 'texture'?"},
      {"colour.x = @saturate(1.0);",
       "'saturate' : no matching overloaded function found; did you mean 'clamp(x, 0.0, 1.0)'?"},
      {"colour = @lerp(colour, colour, 0.5);",
       "'lerp' : no matching overloaded function found; did you mean 'mix'?"},
      {"colour.x = @frac(1.5);", "'frac' : no matching overloaded function found; did you mean 'fract'?"},
      {"{ float inner = 1.0; } colour.x = @inner;",
       "'inner' : undeclared identifier\n"
       "9:11: it is declared here, in another scope"},
      {"for (int i = 0; i < 2; ++i) {} colour.x = @i;",
       "'i' : undeclared identifier\n"
       "9:12: it is declared here, in another scope"},
      {"float a; float @a;",
       "'a' : redefinition\n"
       "9:9: the earlier one is here"},
      {"colour.x = @lambert;",
       "'lambert' : a function needs '(' and ')' to be called\n"
       "7:7: it is declared here"},
      {"colour.x = @normal(1);",
       "'normal' : can't use function syntax on variable\n"
       "2:30: it is declared here"},
      {"colour = @one + two;", "'one' : undeclared identifier"},
      {"colour.x = Light@.radius;", "syntax error: expected '(' before '.'"},
      {"colour.x = @late; float late = 1.0;",
       "'late' : undeclared identifier\n"
       "9:26: it is declared here, after this use"},
  });
}

TEST_CASE("mistakes: types and conversions") {
  check_statements({
      {"@flaot a = 1.0; colour.x = a;", "'flaot' : unknown type name; did you mean 'float'?"},
      {"@Ligth light; colour.x = light.radius;", "'Ligth' : unknown type name; did you mean 'Light'?"},
      {"@float3 a = float3(1, 2, 3);", "'float3' : unknown type name; did you mean 'vec3'?"},
      {"colour = @vce4(1);", "'vce4' : no matching overloaded function found; did you mean 'vec4'?"},
      {"@vec5 a;", "'vec5' : unknown type name; did you mean 'vec2' or 'vec3' or 'vec4'?"},
      {"float @sample = 1.0;", "'sample' : a keyword cannot be used as a name"},
      {"int a @= 1.5;", "'=' : cannot convert from 'float' to 'int'"},
      {"vec3 a @= colour;", "'=' : cannot convert from 'vec4' to 'vec3'"},
      {"colour @= normal;", "'=' : cannot convert from 'vec3' to 'vec4'"},
      {"colour @= 1.0;", "'=' : cannot convert from 'float' to 'vec4'"},
      {"colour = @vec4(normal);",
       "'vec4' : not enough data provided for construction: it takes 4 components, and has 3"},
      {"colour = @vec4(normal, 1, 1);", "'vec4' : too many arguments: it takes 4 components, and has 5"},
      {"colour.xy = normal.xy @* normal;", "'*' : wrong operand types: 'vec2' and 'vec3'"},
      {"float a = 5.0 @% 2.0;", "'%' : wrong operand types: 'float' and 'float'; use mod()"},
      {"if (normal.@x) discard;", "'condition' : boolean expression expected, not 'float'"},
      {"if (normal @< vec3(1)) discard;", "'<' : wrong operand types: 'vec3' and 'vec3'; use lessThan()"},
      {"float a[2]; a[@2] = 1.0;", "'[]' : index 2 is out of range of 'float[2]'"},
      {"colour[@0.5] = 1.0;", "'[]' : scalar integer expression required, not 'float'"},
      {"int n = 2; float a[@n];", "'[]' : array size must be a constant integer expression"},
      {"Light light = @Light(normal);",
       "'Light' : not enough data provided for construction: it takes 2 arguments, and has 1"},
      {"colour.x = (@float)1;", "'float' : GLSL has no casts; write float(...)"},
      {"colour.x = 1.0@.0;", "syntax error: expected ';' before '.0'"},
  });
}

TEST_CASE("mistakes: swizzles") {
  check_statements({
      {"colour.x = normal.@w;", "'w' : vector swizzle selection out of range of 'vec3'"},
      {"colour.xy = normal.@xg;",
       "'xg' : vector swizzle selectors not from the same set: xyzw, rgba or stpq"},
      {"colour.xy = normal.@xv;", "'xv' : unknown swizzle selection of 'vec3'"},
      {"colour = normal.@xyzxy;", "'xyzxy' : vector swizzle too long: it can select up to 4 components"},
      {"colour.@xx = vec2(1);", "'xx' : l-value required: a swizzle cannot have duplicate components"},
      {"colour.x = albedo.@x;", "'x' : 'sampler2D' has no fields"},
  });
}

TEST_CASE("mistakes: syntax") {
  check_statements({
      {"float a = normal.x@\n  colour = vec4(a);", "syntax error: expected ';' before 'colour'"},
      {"colour = vec4(1)@\n  colour = vec4(2);", "syntax error: expected ';' before 'colour'"},
      {"colour = vec4(dot(normal, normal)@;", "syntax error: expected ')' before ';'"},
      {"colour = vec4(1)@);", "syntax error: expected ';' before ')'"},
      {"colour = vec4(normal@ 1.0);", "syntax error: expected ',' or ')' before '1.0'"},
      {"colour = vec4(1) + @;", "syntax error: expected an expression before ';'"},
      {"colour = vec4(normal, @);", "syntax error: expected an expression before ')'"},
      {"if @normal.x > 0.0 discard;", "syntax error: expected '(' before 'normal'"},
      {"@else discard;", "syntax error: this 'else' follows no 'if'"},
      {"for (int i = 0, i@ < 2, ++i) {}", "syntax error: expected ';' before '<'"},
      {"@break;", "'break' : break statement only allowed in switch and loops"},
      {"colour.x = @nope;", "'nope' : undeclared identifier"},
      {"colour.x = @flat_shading * 2.0;", "'flat_shading' : undeclared identifier"},
      {"colour.x = @nope(1.0);", "'nope' : no matching overloaded function found"},
      {"@cosnt float a = 1.0;", "'cosnt' : undeclared identifier; did you mean 'const'?"},
      {"@retrun;", "'retrun' : undeclared identifier; did you mean 'return'?"},
      {"@retrun 1.0;", "'retrun' : undeclared identifier; did you mean 'return'?"},
      {"float a = 1.0,\n  @float b = 2.0;", "syntax error: expected a name before 'float'"},
      {"colour.x = normal[0@;", "syntax error: expected ']' before ';'"},
  });
}

TEST_CASE("mistakes: calls, with their candidates") {
  check_statements({
      {"colour.x = @lambert(normal);",
       "'lambert' : no matching overloaded function found for (vec3)\n"
       "7:7: candidate float lambert(vec3, vec3): it takes 2 arguments"},
      {"colour.x = @lambert(normal, 1.0);",
       "'lambert' : no matching overloaded function found for (vec3, float)\n"
       "7:7: candidate float lambert(vec3, vec3): argument 2 is 'float', not 'vec3'"},
      {"colour.x = @dot(normal, colour);",
       "'dot' : no matching overloaded function found for (vec3, vec4)\n"
       "candidate float dot(vec3, vec3): argument 2 is 'vec4', not 'vec3'\n"
       "candidate float dot(vec4, vec4): argument 1 is 'vec3', not 'vec4'\n"
       "and 10 more candidates"},
      {"colour = @mix(colour, colour);",
       "'mix' : no matching overloaded function found for (vec4, vec4)\n"
       "candidate vec4 mix(vec4, vec4, vec4): it takes 3 arguments\n"
       "candidate vec4 mix(vec4, vec4, float): it takes 3 arguments\n"
       "candidate vec4 mix(vec4, vec4, bvec4): it takes 3 arguments\n"
       "and 66 more candidates"},
      {"colour.xyz = @max(0.0, normal);",
       "'max' : no matching overloaded function found for (float, vec3)\n"
       "candidate float max(float, float): argument 2 is 'vec3', not 'float'\n"
       "candidate vec3 max(vec3, vec3): argument 1 is 'float', not 'vec3'\n"
       "and 75 more candidates"},
      {"colour.xyz = @pow(normal, 2.2);",
       "'pow' : no matching overloaded function found for (vec3, float)\n"
       "candidate float pow(float, float): argument 1 is 'vec3', not 'float'\n"
       "candidate vec3 pow(vec3, vec3): argument 2 is 'float', not 'vec3'\n"
       "and 6 more candidates"},
      {"colour = @texture(albedo, normal);",
       "'texture' : no matching overloaded function found for (sampler2D, vec3)\n"
       "candidate vec4 texture(sampler2D, vec2): argument 2 is 'vec3', not 'vec2'\n"
       "candidate vec4 texture(sampler2D, vec2, float): it takes 3 arguments"},
      {"colour = @texture(normal.xy, albedo);",
       "'texture' : no matching overloaded function found: argument 1 is 'vec2', not a sampler or an image"},
      {"colour.x = modf(1.5, @1.0);", "'1.0' : l-value required: can't modify a const"},
      {"@barrier();",
       "'barrier' : no matching overloaded function found; it is not available in a frag shader"},
      {"@EmitVertex();",
       "'EmitVertex' : no matching overloaded function found; it is not available in a frag shader"},
  });
}

TEST_CASE("mistakes: writes to what is read-only") {
  check_statements({
      {"sun.@power = 1.0;", "'power' : l-value required: can't modify a uniform"},
      {"@normal.x = 1.0;", "'normal' : l-value required: can't modify shader input"},
      {"const float k = 1.0; @k += 1.0;", "'k' : l-value required: can't modify a const"},
      {"@gl_FragCoord.x = 1.0;", "'gl_FragCoord' : l-value required: can't modify shader input"},
      {"@lambert(normal, normal) = 1.0;", "'lambert' : l-value required: it is not a variable"},
  });
}

TEST_CASE("mistakes: missing extensions") {
  check_statements({
      {"@float16_t a;",
       "'float16_t' : required extension not requested: GL_EXT_shader_explicit_arithmetic_types_float16"},
      {"@uint64_t a;",
       "'uint64_t' : required extension not requested: GL_EXT_shader_explicit_arithmetic_types_int64"},
      {"colour.x = @nonuniformEXT(1);",
       "'nonuniformEXT' : required extension not requested: GL_EXT_nonuniform_qualifier"},
      {"@demote;", "'demote' : required extension not requested: GL_EXT_demote_to_helper_invocation"},
      {"[[@unroll]] for (;;) {}",
       "'unroll' : required extension not requested: GL_EXT_control_flow_attributes"},
      {"@rayQueryEXT query;", "'rayQueryEXT' : required extension not requested: GL_EXT_ray_query"},
  });
}

TEST_CASE("mistakes: declarations and macros") {
  check_declarations({
      {"uniform float @time;",
       "'time' : non-opaque uniforms outside a block are not allowed in Vulkan; move it into a uniform "
       "block"},
      {"in vec2 @uv;",
       "'uv' : SPIR-V requires location for user input/output; add layout(location=X), or set "
       "auto_locations"},
      {"uniform sampler2D @bump;",
       "'bump' : a resource requires layout(binding=X); add one, or set auto_bind"},
      {"uniform @Fog { float density; };",
       "'Fog' : a resource requires layout(binding=X); add one, or set auto_bind"},
      {"layout(@loaction = 1) in vec2 uv;",
       "'loaction' : unrecognized layout identifier; did you mean 'location'?"},
      {"layout(binding = 2, @std104) uniform Fog { float density; };",
       "'std104' : unrecognized layout identifier; did you mean 'std140'?"},
      {"layout(binding = 2, @scalar) buffer Fog { float density; };",
       "'scalar' : required extension not requested: GL_EXT_scalar_block_layout"},
      {"layout(binding = 2) uniform image2D @target;",
       "'target' : an image that is not writeonly needs a format, as in layout(rgba8)"},
      {"layout(binding = 2) @unifrom sampler2D bump;",
       "'unifrom' : unknown type name; did you mean 'uniform'?"},
      {"layout(binding = 2) @unifrom Fog { float density; };",
       "'unifrom' : unknown type name; did you mean 'uniform'?"},
      {"struct Fog { float density; }@", "syntax error: expected ';' before 'void'"},
      {"struct Fog { float density@ };", "syntax error: expected ';' before '}'"},
      {"struct Fog { @flaot density; }; Fog fog; float f() { return fog.density; }",
       "'flaot' : unknown type name; did you mean 'float'?"},
      {"layout(binding = 2) uniform Fog { @float3 tint; float density; } fog; float f() { return "
       "fog.density; }",
       "'float3' : unknown type name; did you mean 'vec3'?"},
      {"float @f() { }", "'f' : function does not return a value"},
      {"float f(@flaot x) { return x; } float g() { return f(1.0); }",
       "'flaot' : unknown type name; did you mean 'float'?"},
      {"float f() { return @g(); } float g() { return 1.0; }",
       "'g' : no matching overloaded function found\n"
       "8:33: it is declared here, after this use"},
      {"float @lambert(vec3 a, vec3 b) { return 0.0; }",
       "'lambert' : function already has a body\n"
       "7:7: the earlier one is here"},
      {"@f() { return 1.0; }", "'f' : a function needs a return type"},
      {"@colour = vec4(1);", "syntax error: a statement outside a function"},
      {"@layuot(location = 1) in vec2 uv;", "'layuot' : unknown type name; did you mean 'layout'?"},
      {"float f(float @sample) { return sample; }", "'sample' : a keyword cannot be used as a name"},
      {"float f(float a@ float b) { return a; }", "syntax error: expected ',' or ')' before 'float'"},
      {"#define PI 3.14;\nfloat f() { return sin(@PI); }",
       "syntax error: expected ')' before ';'\n"
       "8:16: expanded from macro 'PI'"},
      {"float @f() { return f(); }", "'f' : Recursion detected"},
      {"uniform sampler2D @a; uniform sampler2D @b;",
       "'a' : a resource requires layout(binding=X); add one, or set auto_bind\n"
       "'b' : a resource requires layout(binding=X); add one, or set auto_bind"},
      {"struct Fog { float density; }@\nLight light;", "syntax error: expected ';' before 'Light'"},
      {"layout(binding = 2) uniform sampler2D all[]; vec4 f(int i) { return texture(@all[i], vec2(0)); }",
       "'variable index' : required extension not requested: GL_EXT_nonuniform_qualifier"},
      {"#define SCALE(v) ((v) * sun.powr)\nvec3 f() { return @SCALE(normal); }",
       "'powr' : no such field in structure 'Sun'; did you mean 'power'?\n"
       "8:29: expanded from macro 'SCALE'"},
      {"#define PI 3.14;\nfloat f() { return PI @* 2.0; }",
       "syntax error: expected an expression before '*'\n"
       "8:16: macro 'PI' ends with a ';'"},
      {"#define SQUARE(v) ((v) * (v))\nfloat f() { return @SQAURE(2.0); }",
       "'SQAURE' : no matching overloaded function found; did you mean 'SQUARE'?"},
      {"#define radius 1.0\nfloat f(float @radius) { return radius; }",
       "syntax error: expected a name before '1.0'\n"
       "8:16: expanded from macro 'radius'"},
  });
}

TEST_CASE("mistakes: a brace too few or too many") {
  check("#version 450\nvoid main() {\n  if (true) {\n}@\n",
        "syntax error: expected '}' before the end of the shader\n2:13: to match this '{'");
  check("#version 450\nfloat f() { return 1.0;\nvoid @main() {}\n",
        "syntax error: expected '}' before the definition of a function\n2:7: this function is still open");
  check("#version 450\nvoid main() { }\n@}\n", "syntax error: this '}' closes nothing");
}

TEST_CASE("mistakes: a slip in brackets or qualifiers gives one error") {
  check_statements({
      {"colour.x = @length normal) + 1.0;", "'length' : a function needs '(' and ')' to be called"},
      {"colour.x = float(1, @y = 2.0;", "'y' : undeclared identifier"},
      {"@wihle (true) {}", "'wihle' : no matching overloaded function found; did you mean 'while'?"},
      {"float a[2]; colour.x = a.@lnegth();", "'lnegth' : 'float[2]' has no fields; did you mean 'length'?"},
  });
  check_declarations({
      {"layout(binding = 2) buffer Data @uint data[]; };", "syntax error: expected '{' before 'uint'"},
      {"layout(binding = 2) @raedonly buffer Data { uint data[]; };",
       "'raedonly' : unknown type name; did you mean 'readonly'?"},
      {"layout(binding = 2) buffer Data { @flaot x; } data[2];",
       "'flaot' : unknown type name; did you mean 'float'?"},
      {"float lambert(@flaot x) { return x; } float f() { return lambert(1.0); }",
       "'flaot' : unknown type name; did you mean 'float'?"},
      {"@return;", "syntax error: a statement outside a function"},
  });
}

TEST_CASE("mistakes: a guess about a keyword replaces only glslang's error in its own statement") {
  check("#version 450\nfloat demote;\nvoid main() { @oops = 1; }\n", "'oops' : undeclared identifier");
  check("#version 450\nvoid main() { @demote; @oops = 1; }\n",
        "'demote' : required extension not requested: GL_EXT_demote_to_helper_invocation\n"
        "'oops' : undeclared identifier");
  const std::string unlinked =
      messages_of("#version 450\nvoid f() { float demote; }\n", false).at(0).diagnostic.message;
  CHECK(unlinked.contains("entry point"));
}

TEST_CASE("mistakes: one error does not hide another") {
  check_statements({{"if (@oops) { colour.x = @wrong; }",
                     "'oops' : undeclared identifier\n'wrong' : undeclared identifier"}});

  // The native front end declines in the middle, and glslang reads on.
  const auto messages = messages_of(
      "#version 450\nvoid f() { oops = 1; }\n#extension GL_EXT_no_such_thing : enable\nvoid main() { wrong = "
      "1; }\n",
      false);
  for (const char* name : {"'oops'", "'wrong'"}) {
    CHECK(std::ranges::count_if(
              messages, [&](const auto& each) { return each.diagnostic.message.starts_with(name); }) == 1);
  }
}

TEST_CASE("mistakes: a debug build gets the same messages") {
  check("#version 450\nvoid main() { int a = 1@\n  a = 2; }\n", "syntax error: expected ';' before 'a'",
        true);
}
