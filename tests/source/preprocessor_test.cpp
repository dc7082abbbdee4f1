#include "compiler/source/preprocessor.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <thread>

#include "compiler/frontend/glslang.hpp"
#include "compiler/source/known_macros.hpp"
#include "tests/harness/seeds.hpp"
#include "tests/harness/skip.hpp"
#include "tests/source/memory_files.hpp"

using namespace baker;
using namespace std::string_literals;
using test::code_tokens;
using test::MemoryFiles;

namespace {

const std::string version = "#version 450\n";
const CompileOptions fragment{.stage = Stage::frag, .target = Target::vulkan1_2};

/// The tokens, or the error.
std::string outcome(MemoryFiles files, const SourceRequest& request = {"main"},
                    const CompileOptions& options = fragment) {
  Preprocessor preprocessor(files);
  const std::vector<Diagnostic> diagnostics = preprocessor.summarize(request, options)->diagnostics;
  if (has_errors(diagnostics)) return to_string(diagnostics.back());
  return code_tokens(preprocessor.text(request, options).text());
}

std::string expand(const std::string& body) { return outcome({{"main", version + body}}); }

SourceSummary summarize(MemoryFiles files, const SourceRequest& request = {"main"},
                        const CompileOptions& options = fragment) {
  return *Preprocessor(files).summarize(request, options);
}

/// Where the front end finds fault, as "file:line" each.
std::string error_places(MemoryFiles files, const SourceRequest& request = {"main"}) {
  std::string places;
  for (const Diagnostic& each :
       run_front_end(Preprocessor(files).text(request, fragment), fragment).diagnostics) {
    if (each.message.contains("undeclared")) places += fmt::format("{}:{} ", each.file, each.line);
  }
  return places;
}

std::string repeated(const std::string& text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

/// Macros that call, pass and paste those before them. `On` is an object, and `Fn` has n parameters. None is
/// recursive, since glslang expands some of those once too often.
class RandomMacros {
 public:
  explicit RandomMacros(uint64_t seed) : random_(seed) {}

  std::string program() {
    std::string text = version + "#define CAT(a, b) a##b\n";
    const std::tuple<const char*, int, const char*> macros[] = {{"O1", 0, "O1"},
                                                                {"F1(a)", 1, "F1(@)"},
                                                                {"O2", 0, "CAT(O, 2)"},
                                                                {"F2(a, b)", 2, "F2(@, @)"},
                                                                {"O3", 0, "O3"}};
    for (const auto& [head, parameters, use] : macros) {
      text += fmt::format("#define {} {}\n", head, terms(parameters, 1));
      forms_.emplace_back(use);
    }
    for (int line = 0; line < 4; ++line) text += terms(0, 2) + ";\n";
    return text + fmt::format("#if {}\nyes\n#else\nno\n#endif\n", expression(4));
  }

 private:
  const char* pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::string terms(int parameters, int depth) {
    std::string text = term(parameters, depth);
    while (random_() % 3 == 0) text += ' ' + term(parameters, depth);
    return text;
  }

  std::string term(int parameters, int depth) {
    if (parameters > 0 && random_() % 3 == 0) return parameters == 1 ? "a" : pick({"a", "b"});
    std::string text;
    for (const char c : forms_[random_() % forms_.size()]) {
      text += c != '@' ? std::string(1, c) : depth > 0 ? terms(parameters, depth - 1) : "y";
    }
    return text;
  }

  std::string expression(int depth) {
    if (depth == 0) return pick({"0", "1", "7", "010", "0xFFFFFFFF", "defined O1", "defined(NONE)", "NONE"});
    std::string text = pick({"", "", "!", "~", "-"}) + ("(" + expression(depth - 1) + ")");
    text += pick({" + ", " - ", " * ", " & ", " | ", " ^ ", " < ", " >= ", " == ", " != ", " && ", " || "});
    return text + expression(depth - 1) + pick({"", "", "", " / 3", " % 5", " >> 1"});
  }

  std::mt19937_64 random_;
  std::vector<std::string> forms_{"x", "1.5", "-", "__LINE__", "(@, @)"};  ///< `@` stands for more terms.
};

}  // namespace

TEST_CASE("preprocessor: a file means the same however it was saved") {
  const auto saved = [](const std::string& mark, const std::string& end) {
    return MemoryFiles{{"main", mark + "#version 450" + end + "#include \"a\"" + end + "VAL\\" + end + "UE" +
                                    end + "\t__LINE__"},
                       {"a", mark + "#define VALUE \\" + end + "7 // Größe" + end + "/* 寸法 */"}};
  };
  const CompileOptions debug{.backend = {.debug = true}};
  const Hash clean = summarize(saved("", "\n"), {"main"}, debug).positional_hash;
  for (const char* mark : {"", "\xEF\xBB\xBF"}) {
    for (const char* end : {"\n", "\r\n", "\r"}) {
      CHECK(outcome(saved(mark, end)) == "7 5");
      CHECK(summarize(saved(mark, end), {"main"}, debug).positional_hash == clean);
    }
  }
}

TEST_CASE("preprocessor: text that cannot be GLSL is refused with its cause") {
  CHECK(outcome({{"main", "\xFF\xFE#\0v\0"s}}) ==
        "main: error: the file is saved as UTF-16; save it as UTF-8");
  CHECK(outcome({{"main", "#include \"a\""}, {"a", "\0#\0d"s}})
            .starts_with("a: error: the file is saved as UTF-16"));
  CHECK(expand("int\xC2\xA0x;").starts_with("main:2: error: '\\xC2' : a character that is not ASCII"));
  CHECK(expand("\n/* open") == "main:3: error: 'comment' : End of input in comment");
  CHECK(expand("x \"open\ny") == "main:2: error: 'string' : End of line in string");
  CHECK(outcome({}).starts_with("main: error: cannot open"));
}

TEST_CASE("preprocessor: a comment that ends in a backslash never hides code silently") {
  CHECK(expand("// note \\\nhidden\nseen") == "seen");
  CHECK(summarize({{"main", version + "// note \\\nhidden"}}).diagnostics.at(0).severity ==
        Severity::warning);
  CHECK(outcome({{"main", "#version 330\n// note \\\ncode"}})
            .starts_with("main:2: error: 'line continuation'"));
  CHECK(outcome({{"main", "#version 330\n// /\\\n// \\/\ncode"}}) == "code");
}

TEST_CASE("preprocessor: macros expand as in glslang") {
  const auto [source, tokens] = GENERATE(table<std::string, std::string>({
      {"#define A A B\n#define B A\nA", "A A"},
      {"#define F(x) x G\n#define G(x) [x]\nF(1)(2) F", "1 [ 2 ] F"},
      {"#define CAT(a, b) a ## b\n#define AB 5\n#define A 1\nCAT(A, B) CAT(<, =) CAT(image, 2D)",
       "5 <= image2D"},
      {"#define CAT(a, b) a##b\n#define VEC(n) CAT(vec, n)\n#define N 3\nVEC(N) CAT(vec, N)", "vec3 vecN"},
      {"#define MINUS -\n#define ID(x) x\n-MINUS a ID(+)+ ID(a)b ID(/)*", "- - a + + a b / *"},
      {"#define ID(x) x\nID(1).ID(5)", "1 . 5"},
      {"#define F(x, y) y x\nF((a, b),\n c) F(, d)", "c ( a , b ) d"},
      {"#define NONE() 1\nNONE() NONE ( )", "1 1"},
      {"#define xx yy\n1.0.xx 0xe+1 1e+3f", "1.0 . yy 0xe + 1 1e+3f"},
      {"#define HERE(x) x __LINE__\nHERE(__LINE__\n)", "3 4"},
      {"#define A 1\n#undef A\nA\n#define A 2\n#define A 2\nA", "A 2"},
      {"__VERSION__ __FILE__\n#line 40 3\n__LINE__ __FILE__", "450 0 40 3"},
  }));
  INFO(source);
  CHECK(expand(source) == tokens);
  // What glslang prints is not what it compiles for these: a name for the first, and 1.5 for the second.
  if (!source.contains("__FILE__") && !source.contains("ID(1).ID(5)")) {
    CHECK(code_tokens(preprocess_with_glslang(version + source + "\n", fragment).value()) == tokens);
  }
}

TEST_CASE("preprocessor: HLSL has glslang's rules for braces and literals") {
  const auto [source, tokens] = GENERATE(table<std::string, std::string>({
      {"#define F(x, y) y x\nF({1, {2, 3}, (4, 5)}, a)", "a { 1 , { 2 , 3 } , ( 4 , 5 ) }"},
      {"#define ID(x) x\n#define G(x) ID(x)\nG({1, 2})", "{ 1 , 2 }"},
      {"#define F(x, y) y x\nF({ ), }, } )", "} { ) , }"},
      {"#if 'a' == 97 && '\\n' == 10 && '\\\\' == 92\nyes\n#endif", "yes"},
  }));
  INFO(source);
  const CompileOptions hlsl{.stage = Stage::frag, .language = Language::hlsl};
  CHECK(outcome({{"main", source}}, {"main"}, hlsl) == tokens);
  CHECK(code_tokens(preprocess_with_glslang(source + "\n", hlsl).value()) == tokens);
  CHECK(outcome({{"main", "#if 0b101 == 5\nyes\n#endif"}}, {"main"}, hlsl) == "yes");
  CHECK(expand("#define ID(x) x\nID({1, 2})").contains("Too many args"));
}

TEST_CASE("preprocessor: a built-in file stands in for a missing one, in the requests that have it") {
  MemoryFiles files{{"main", "#include \"/a\"\n#include \"/b\""}, {"/b", "real"}};
  Preprocessor preprocessor(files);
  const SourceRequest request{.path = "main", .builtin_files = {{"/a", "builtin"}, {"/b", "never"}}};
  CHECK(code_tokens(preprocessor.text(request, fragment).text()) == "builtin real");
  CHECK(has_errors(preprocessor.summarize({"main"}, fragment)->diagnostics));
}

TEST_CASE("preprocessor: random macros and conditions agree with glslang") {
  for (const uint64_t seed : test::seeds(300)) {
    const std::string program = RandomMacros(seed).program();
    INFO("seed " << seed << "\n" << program);
    REQUIRE(outcome({{"main", program}}) == code_tokens(preprocess_with_glslang(program, fragment).value()));
  }
}

TEST_CASE("preprocessor: strings stay byte for byte, and are made by the # operator") {
  CHECK(expand("#define A 1\n\"A // \\\" /* \\x41\"") == "\"A // \\\" /* \\x41\"");
  CHECK(expand("#define NAME(x) #x\nNAME(a  +b)") == "\"a +b\"");
}

TEST_CASE("preprocessor: a skipped group counts only for its nesting") {
  const SourceSummary summary = summarize({{"main", version + R"(
#if 0
  it's "not @ GLSL
  #include "absent"
  #unknown
  #if 1 / 0 garbage
    #error no
  #else junk
  #endif junk
#elif 1
#elif 1 / 0
#else
  #include "absent"
#endif)"}});
  CHECK(summary.diagnostics.empty());
  CHECK(summary.missing.empty());
}

TEST_CASE("preprocessor: a wrong directive is an error at its line") {
  const auto [source, message] = GENERATE(table<std::string, std::string>({
      {"\n#error too  bad", "main:3: error: '#error' : too bad"},
      {"#if 1\n\nx", "main:2: error: '#if' : missing #endif"},
      {"#endif", "mismatched"},
      {"#if 0\n#else\n#else\n#endif", "main:4: error: '#else' : #else after #else"},
      {"#define E\n#if E\n#endif", "a macro in it is empty"},
      {"#if 1.5\n#endif", "not a 32-bit integer"},
      {"#if 1 / 0\n#endif", "division by 0"},
      {"#if 1 ? 2 : 3\n#endif", "unexpected tokens"},
      {"#define D defined(X)\n#if D\n#endif", "expanded from macros"},
      {"#define A 1\n#define A 2", "Macro redefined"},
      {"#define F(a, a) a", "duplicate"},
      {"#define F(a,) a", "bad argument"},
      {"#define F(a) a\nF(1, 2)", "Too many args"},
      {"#define F(a, b) a\nF(1)", "Too few args"},
      {"#define F(a) a\nF(1\n#define X\n)", "main:3: error: 'macro expansion' : a directive"},
      {"#define F(a) a##+\nF(x)", "combined token is invalid"},
      {"#define GL_MINE 1", "can't be (un)defined"},
      {"#version 450", "must occur first"},
      {"#includ \"a\"", "invalid directive: includ"},
      {"x # define A", "cannot be preceded"},
  }));
  INFO(source << " gave " << expand(source));
  CHECK(expand(source).contains(message));
}

TEST_CASE("preprocessor: an unknown name in a condition is an error only in ES") {
  CHECK(expand("#if NONE == 0\nzero\n#endif") == "zero");
  CHECK(outcome({{"main", "#version 310 es\n#if NONE\n#endif"}}).contains("undefined macro"));
  CHECK(outcome({{"main", "#version 310 es\n#if defined(NONE) && NONE\n#endif\nx"}}) == "x");
}

TEST_CASE("preprocessor: limits end a runaway quickly, and are named") {
  CHECK(outcome({{"main", "#include \"a\""}, {"a", "#include \"a\"\n#include \"a\""}})
            .contains("form a cycle"));
  std::string doubling = "#define M0\n";
  for (int n = 1; n <= 40; ++n) doubling += fmt::format("#define M{0} M{1} M{1}\n", n, n - 1);
  CHECK(expand(doubling + "M40").contains("limit of 4000000 tokens"));
  CHECK(expand("#define F(x) x\n" + repeated("F(", 300) + "1" + repeated(")", 300)).contains("limit of 200"));
  CHECK(expand("#if " + repeated("(", 100000)).contains("limit of 200"));
  CHECK(expand("#define C(x) x##x\n#define D(x) C(x)\n" + repeated("D(", 40) + "a" + repeated(")", 40))
            .contains("too long"));
}

TEST_CASE(
    "preprocessor: includes are looked for beside the includer, then in each folder, and misses recorded") {
  const MemoryFiles files{
      {"src/main", "#include \"sub\\a\"\n#include <b>\n#define NAME \"c\"\n#include NAME"},
      {"src/sub/a", "#include \"b\""},
      {"src/sub/b", "beside"},
      {"src/b", "never"},
      {"one/b", "first"},
      {"two/b", "never"},
      {"two/c", "second"}};
  const SourceRequest request{.path = "src/main", .include_dirs = {"one", "two/"}};
  CHECK(outcome(files, request) == "beside first second");
  const SourceSummary summary = summarize(files, request);
  CHECK(summary.missing == std::vector<std::string>{"src/c", "one/c"});
  REQUIRE(summary.files.size() == 5);
  CHECK(summary.files[3].path == "one/b");
  CHECK(summary.files[3].content == hash_bytes("first"));

  const SourceSummary failed = summarize(files, {"src/main"});
  CHECK(to_string(failed.diagnostics.at(0)) ==
        "src/main:2: error: '#include' : Cannot find or open include file <b>");
  CHECK(failed.diagnostics[0].kind == DiagnosticKind::missing_include);
  CHECK(failed.diagnostics[0].subject == "b");
  CHECK(failed.files.size() == 3);
}

TEST_CASE("preprocessor: the longest mount wins, and matches whole folders") {
  const SourceRequest request{.path = "main",
                              .mounts = {{"/Plugin", "plugins"}, {"/Plugin/Water/", "../water"}}};
  CHECK(outcome({{"main", "#include \"/Plugin/Water/a\"\n#include </Plugin/Waterfall/a>"},
                 {"../water/a", "#include \"b\""},
                 {"../water/b", "water"},
                 {"plugins/Waterfall/a", "fall"}},
                request) == "water fall");
}

TEST_CASE("preprocessor: errors name the real file and line") {
  const std::string gap = repeated("\n", 30);
  for (const std::string first_line : {"#version 450\n", "#version 150\n", "#version 310 es\n"}) {
    const MemoryFiles files{
        {"main", first_line +
                     "#include \"lib/../a b\"\n#extension all : disable\nvoid unused() {\n\n}\n"
                     "void main() { f(); two; /*\n*/ three;" +
                     gap + "BAD; }"},
        {"a b", "#define BAD \\\n four\n\nvoid f() { one; }"}};
    CHECK(error_places(files) == "a b:4 main:7 main:8 main:38 ");
    CHECK(error_places(files, {.path = "main", .prune = true}) == "a b:4 main:7 main:8 main:38 ");
  }
  CHECK(error_places({{"main", version + "#line 100 \"made.txt\"\n#include \"a\"\nvoid main() { two; }"},
                      {"a", "#line 7\nvoid f() { one; }"}}) == "a:7 made.txt:101 ");
}

TEST_CASE("preprocessor: predefined macros are those of the stage, version and target") {
  const std::string probe = R"(
#ifdef GL_FRAGMENT_SHADER
fragment
#endif
#ifdef GL_ES
es
#endif
#if defined(GL_EXT_nonuniform_qualifier) && !defined(GL_EXT_no_such_thing)
extension
#endif
VULKAN GL_SPIRV)";
  CHECK(expand(probe) == "fragment extension 100 GL_SPIRV");
  CHECK(outcome({{"main", version + probe}}, {"main"}, {.target = Target::opengl4_5}) ==
        "extension VULKAN 100");
  CHECK(outcome({{"main", "#version 310 es" + probe}}).starts_with("es "));
}

TEST_CASE("preprocessor: the table of predefined macros agrees with glslang wherever it answers", "[linux]") {
  if (!source::known_macro("VULKAN", "450 ", {}))
    return test::skip("the table is for another release of glslang");
  const std::vector<std::string_view> names = source::known_macro_names();
  for (const std::string number : {"450 ", "450 core", "460 ", "460 core", "310 es", "320 es"}) {
    for (const Target target : {Target::vulkan1_0, Target::vulkan1_3, Target::opengl4_5}) {
      for (size_t stage = 0; stage < glsl_stage_names.size(); ++stage) {
        const CompileOptions options{.stage = static_cast<Stage>(stage), .target = target};
        if (!source::known_macro("VULKAN", number, options)) continue;
        std::string probe = "#version " + number + '\n';
        std::string expected = "first";
        probe += "first\n";
        for (const std::string_view name : names) {
          probe += fmt::format("#ifdef {0}\nhas_{0} {0}\n#endif\n", name);
          if (const std::string_view value = source::known_macro(name, number, options).value();
              !value.empty())
            expected += fmt::format(" has_{} {}", name, value);
        }
        INFO(number << ' ' << name_of(target) << ' ' << stage_names[stage]);
        const Result<std::string> answer = preprocess_with_glslang(probe, options);
        REQUIRE(answer);
        CHECK(code_tokens(*answer) == expected);
      }
    }
  }
}

TEST_CASE("preprocessor: glslang is asked only about names that could be its own, and only once") {
  std::vector<Hash> questions;
  Result<std::string> answer = "answered";
  const MacroProber prober = [&](const Hash& key, const MacroProbe&) {
    questions.push_back(key);
    return answer;
  };
  MemoryFiles files{{"plain", version + "#extension GL_EXT_debug_printf : enable\ngl_FragCoord __LINE__"},
                    {"main", version + "GL_EXT_from_a_later_release"}};
  Preprocessor(files, prober).summarize({"plain"}, fragment);
  CHECK(questions.empty());
  Preprocessor preprocessor(files, prober);
  preprocessor.summarize({"main"}, fragment);
  CHECK(code_tokens(preprocessor.text({"main"}, fragment).text()) == "answered");
  CHECK(questions.size() == 1);

  // To go on as if the macro were undefined would compile another shader.
  answer = fail("the worker crashed");
  const std::vector<Diagnostic> messages =
      Preprocessor(files, prober).summarize({"main"}, fragment)->diagnostics;
  REQUIRE(has_errors(messages));
  CHECK(messages[0].kind == DiagnosticKind::environment);
}

TEST_CASE("preprocessor: a request's macros are checked, and the last of a name wins") {
  const auto with = [](std::vector<MacroDefinition> defines) {
    return outcome({{"main", version + "A TWICE(3)"}}, {"main", std::move(defines)});
  };
  CHECK(with({{"A", "1"}, {"TWICE(x)", "x x"}, {"A", "1.10"}}) == "1.10 3 3");
  CHECK(with({{"A", "1"}, {"A", std::nullopt}}) == "A TWICE ( 3 )");
  CHECK(with({{"A", "1\n#include \"x\""}}).contains("one line"));
  CHECK(with({{"A-B", "1"}}).contains("not a macro name"));
  CHECK(with({{"GL_UNUSED", "1"}}).contains("can't be (un)defined"));
}

TEST_CASE("preprocessor: the token hash ignores layout, and the positional hash does not") {
  const auto of = [](const std::string& body, bool debug = false) {
    return summarize({{"main", version + body}}, {"main"}, {.backend = {.debug = debug}});
  };
  const SourceSummary plain = of("int a=1;");
  CHECK(of("// note\n#define ONE 1\nint  a = ONE ;").token_hash == plain.token_hash);
  CHECK(of("int a=1; // note").positional_hash == plain.positional_hash);
  CHECK(of("int a=\n1;").positional_hash != plain.positional_hash);
  CHECK(of("inta=1;").token_hash != plain.token_hash);
  CHECK(of("#pragma debug(on)\nint a=1;").token_hash != plain.token_hash);
  CHECK(of("int a=1; // note", true).token_hash != of("int a=1;", true).token_hash);
}

TEST_CASE("preprocessor: it tells which macros were consulted, and how") {
  const SourceSummary summary = summarize(
      {{"main", version + R"(#ifdef TESTED
#endif
#if defined(GUARDED) && GUARDED
#endif
#ifndef DEFAULTED
#define DEFAULTED 0
#endif
IN_CODE
#if 0
SKIPPED
#endif)"}},
      {"main", {{"SKIPPED", "1"}, {"TESTED", "0"}, {"GUARDED", "1"}, {"DEFAULTED", "1"}, {"IN_CODE", {}}}});
  std::string uses;
  for (const MacroUse& use : summary.macros) {
    uses += fmt::format("{}{}{} ", use.define, use.value_read ? "=read" : "",
                        use.tested ? fmt::format("={}:{}", use.test_file, use.test_line) : "");
  }
  CHECK(uses == "1=main:2 2=read 3 4=read ");
}

TEST_CASE("preprocessor: permutations share a run only if they agree on what it consulted") {
  MemoryFiles files{{"main", version + "#ifdef A\nB\n#else\n#include \"a\"\n#endif\n#define D 1"},
                    {"a", "#if C\nC\n#endif"}};
  const std::optional<std::string> values[] = {std::nullopt, "0", "1", "B"};
  std::vector<SourceRequest> requests;
  for (int n = 0; n < 256; ++n) {
    requests.push_back(
        {"main",
         {{"A", values[n % 4]}, {"B", values[n / 4 % 4]}, {"C", values[n / 16 % 4]}, {"D", values[n / 64]}}});
  }
  Preprocessor shared(files);
  {
    const auto summarize_all = [&] {
      for (const SourceRequest& request : requests) shared.summarize(request, fragment);
    };
    const std::jthread one(summarize_all), other(summarize_all);
  }
  CHECK(files.reads == std::map<std::string, int>{{"a", 1}, {"main", 1}});
  CHECK(shared.summarize(requests[1], fragment) == shared.summarize(requests[2 + 16], fragment));
  for (const SourceRequest& request : requests) {
    const SourceSummary alone = summarize(files, request);
    REQUIRE(shared.summarize(request, fragment)->positional_hash == alone.positional_hash);
    REQUIRE(shared.summarize(request, fragment)->diagnostics == alone.diagnostics);
  }
}
