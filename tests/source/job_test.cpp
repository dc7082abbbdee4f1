#include "compiler/job.hpp"
#include "compiler/option_table.hpp"

#include <catch2/catch.hpp>
#include <set>

#include "baker/glslc/command_line.hpp"
#include "baker/glslc/reproduce.hpp"
#include "compiler/frontend/glslang.hpp"
#include "compiler/identity.hpp"
#include "support/serialize.hpp"
#include "tests/harness/spirv.hpp"
#include "tests/source/memory_files.hpp"

using namespace baker;

namespace {

/// Calls `changed` once for each field at any depth, while that field alone has another value.
template <class T>
void change_each_field(T& value, const std::function<void()>& changed) {
  if constexpr (std::is_aggregate_v<T>) {
    for_each_field(value, [&](auto& field) { change_each_field(field, changed); });
  } else {
    const T before = value;
    if constexpr (std::is_same_v<T, bool>) {
      value = !value;
    } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
      value = value == T{} ? T{1} : T{};
    } else if constexpr (std::is_same_v<T, std::string>) {
      value += 'x';
    } else if constexpr (requires { value.emplace(); }) {
      value.emplace();
    } else {
      value.emplace_back();
    }
    changed();
    value = before;
  }
}

CompileJob job_for(test::MemoryFiles files, const CompileOptions& options) {
  return {Preprocessor(files).text({"main"}, options), options, {{}}};
}

std::string front_end_assembly(const CompileJob& job) {
  const FrontEndResult result = run_front_end(job.source, job.options);
  INFO((result.diagnostics.empty() ? "" : to_string(result.diagnostics[0])));
  REQUIRE_FALSE(result.module.empty());
  REQUIRE(test::validation_errors(result.module).empty());
  return test::disassemble(result.module);
}

}  // namespace

TEST_CASE("key: every compile option changes it, as do the source and the constants") {
  CompileOptions options;
  const Hash source = hash_bytes("source");
  const auto key_of = [&](const Hash& tokens, const Specialization& constants = {}) {
    return specialized_key(compile_key(tokens, options), constants);
  };
  std::vector<Hash> keys{key_of(source), key_of(hash_bytes("other")), key_of(source, {{0, "1"}}),
                         key_of(source, {{0, "2"}}), key_of(source, {{1, "1"}})};
  change_each_field(options, [&] { keys.push_back(key_of(source)); });
  CHECK(keys.size() >= 5 + 15);
  CHECK(std::set(keys.begin(), keys.end()).size() == keys.size());
  CHECK(key_of(source) == keys[0]);
}

TEST_CASE("key: the identity names both libraries and our own build") {
  CHECK(compiler_identity().glslang.contains('.'));
  CHECK(compiler_identity().spirv_tools.starts_with("SPIRV-Tools "));
  CHECK(compiler_identity().build.size() == 64);
}

TEST_CASE("serialize: a job and its result come back whole, and a damaged record is an error") {
  const CompileJob job{{"a", "code", {{"a", "text"}}},
                       {.stage = Stage::mesh, .backend = {.lower = {"int64"}, .pass_limit = 3}},
                       {{}, {{7, "1.10"}}}};
  const std::string bytes = serialize(Job(job));
  const CompileJob copy = std::get<CompileJob>(deserialize<Job>(bytes).value());
  CHECK((copy.source == job.source && copy.options == job.options &&
         copy.specializations == job.specializations));
  for (size_t size = 0; size < bytes.size(); ++size) REQUIRE_FALSE(deserialize<Job>(bytes.substr(0, size)));
  CHECK_FALSE(deserialize<Job>(bytes + 'x'));
  CHECK_FALSE(deserialize<Words>(std::string(8, '\xFF')));

  const JobResult result{{{Severity::warning, "a", 2, 0, "hm"}},
                         {{.token = 7, .message = "typo", .notes = {{3, "here"}}}},
                         {JobOutput{{{"spirv", "code"}}}, std::unexpected(Diagnostic{.message = "no"})},
                         {0.5}};
  const JobResult back = deserialize<JobResult>(serialize(result)).value();
  CHECK(back.diagnostics == result.diagnostics);
  CHECK(back.native_errors.at(0).notes.at(0).token == 3);
  CHECK(back.outputs.at(0).value().artifacts == std::vector<Artifact>{{"spirv", "code"}});
  CHECK(back.outputs.at(1).error().message == "no");
  CHECK(serialize(std::string("ab"), std::string("c")) != serialize(std::string("a"), std::string("bc")));
}

TEST_CASE("job: every stage compiles, with the entry point named as asked") {
  const auto [stage, declarations, model] = GENERATE(table<Stage, std::string, std::string>({
      {Stage::vert, "", "Vertex"},
      {Stage::tesc, "layout(vertices = 3) out;", "TessellationControl"},
      {Stage::tese, "layout(triangles) in;", "TessellationEvaluation"},
      {Stage::geom, "layout(points) in; layout(points, max_vertices = 1) out;", "Geometry"},
      {Stage::frag, "", "Fragment"},
      {Stage::comp, "", "GLCompute"},
      {Stage::task, "#extension GL_EXT_mesh_shader : require", "TaskEXT"},
      {Stage::mesh,
       "#extension GL_EXT_mesh_shader : require\nlayout(points, max_vertices = 1, max_primitives = 1) out;",
       "MeshEXT"},
      {Stage::rgen, "#extension GL_EXT_ray_tracing : require", "RayGeneration"},
      {Stage::rint, "#extension GL_EXT_ray_tracing : require", "Intersection"},
      {Stage::rahit, "#extension GL_EXT_ray_tracing : require", "AnyHit"},
      {Stage::rchit, "#extension GL_EXT_ray_tracing : require", "ClosestHit"},
      {Stage::rmiss, "#extension GL_EXT_ray_tracing : require", "Miss"},
      {Stage::rcall, "#extension GL_EXT_ray_tracing : require", "Callable"},
  }));
  const CompileJob job = job_for({{"main", "#version 460\n" + declarations + "\nvoid main() {}"}},
                                 {.stage = stage, .target = Target::vulkan1_2, .entry = "start"});
  const std::string assembly = test::disassemble(run_compile(job).binaries.at(0).value().words);
  CHECK(assembly.contains("OpEntryPoint " + model));
  CHECK(assembly.contains("\"start\""));
}

TEST_CASE("job: warnings are shown, hidden or fatal, and with no specialization only the front end runs") {
  CompileJob job =
      job_for({{"main", "#version 450\n#extension GL_EXT_no_such_thing : enable\nvoid main() {}"}}, {});
  warm_up(job);
  const CompileResult shown = run_compile(job);
  CHECK(to_string(shown.diagnostics.at(0)) ==
        "main:2: warning: '#extension' : extension not supported: GL_EXT_no_such_thing");
  CHECK(shown.binaries.size() == 1);
  job.options.warnings = Warnings::as_errors;
  CHECK(has_errors(run_compile(job).diagnostics));
  CHECK(run_compile(job).binaries.empty());
  job.options.warnings = Warnings::hide;
  job.specializations.clear();
  CHECK(run_compile(job).diagnostics.empty());
  CHECK(run_compile(job).binaries.empty());
}

TEST_CASE("front end: an error of the whole shader is given to its file") {
  const CompileResult result =
      run_compile(job_for({{"main", "#version 450\nvoid f();\nvoid main() { f(); }"}}, {}));
  CHECK(to_string(result.diagnostics.at(0)) ==
        "main: error: Linking vertex stage: No function definition (body) found: f(");
}

TEST_CASE("front end: a debug build holds each file as it was written, however long") {
  const std::string main =
      "#version 450\n#include \"a\"\n#include \"macros\"\nvoid main() { f(); } // note\n";
  std::string long_comment = "//";
  for (int n = 0; n < 200'000; ++n) long_comment += "é";
  const std::string assembly = front_end_assembly(
      job_for({{"main", main}, {"a", "\r\nvoid f() { int x = 1; }"}, {"macros", long_comment}},
              {.backend = {.debug = true}}));
  CHECK(assembly.contains("%1 = OpString \"main\""));
  CHECK(assembly.contains("OpSource GLSL 450 %1 \"#version 450\n#include \\\"a\\\""));
  CHECK(assembly.contains("\"\nvoid f() { int x = 1; }\""));
  CHECK(assembly.contains("OpSourceContinued \"é"));
  CHECK(assembly.contains("OpLine %1 4"));
  CHECK_FALSE(assembly.contains("#extension GL_GOOGLE"));
}

TEST_CASE("front end: a debug build keeps the accents in its files' names") {
  const auto job_with = [](const std::string& name, const std::string& body) {
    return job_for({{"main", "#version 450\n#include \"" + name + "\"\nvoid main() { f(); }"},
                    {name, "void f() { " + body + " }"}},
                   {.backend = {.debug = true}});
  };
  for (const std::string name : {"é", "café", "été.glsl", "光/影.glsl"}) {
    const std::string assembly = front_end_assembly(job_with(name, "int x = 1;"));
    CHECK(assembly.contains("OpString \"" + name + '"'));
    CHECK(assembly.find("OpString", assembly.find("OpString \"" + name) + 1) == std::string::npos);
    CHECK(run_compile(job_with(name, "missing;")).diagnostics.at(0).file == name);
  }
}

TEST_CASE("glslc arguments: those written for a request are read back as that request") {
  const SourceRequest request{
      "-odd name", {{"A", "x = 1"}, {"OFF", {}}, {"B", ""}}, {"lib dir"}, {{"/P", "../p"}}};
  const Specialization specialization{{3, "-1.5"}};
  CompileOptions options;
  const auto round_trip = [&] {
    CompileOptions sent = options;
    sent.format = FormatId::spirv;  // These two are not options of the compile.
    sent.translate = {};
    sent.backend.target.reset();  // It follows `target`.
    for (std::string& name : sent.backend.lower) name = "all";
    if (pass_names().empty()) sent.backend.skip_passes.clear();
    for (std::string& name : sent.backend.skip_passes) name = pass_names()[0];
    // These follow the language, the stage and the compiler.
    sent.backend.always_inlines = sent.backend.is_library = sent.backend.trims_like_dxc = false;
    sent.backend.drops_unread_varyings = false;
    sent.checks_entry_point = sent.language != Language::spirv_assembly;
    if (!sent.front.shader_model.empty()) sent.front.shader_model = "6.2";
    if (!sent.front.space_shifts.empty()) sent.front.space_shifts = {{0, 's', 4}, {1, 't', 200}};
    if (!sent.front.compiler_args.empty()) sent.front.compiler_args = {"-HV", "2018"};
    for (std::string& name : sent.front.spirv_extensions) name = "KHR";
    for (std::string& name : sent.front.slang_capabilities) name = "spvRayQueryKHR";
    if (sent.front.version) sent.front.version = {450, "core"};
    if (!sent.front.register_bindings.empty()) sent.front.register_bindings = {"t0", "1", "2"};
    for (ResourceLimit& limit : sent.front.limits) limit = {"MaxLights", -3};
    resolve_full_debug(sent);
    const Result<glslc::Call> parsed = glslc::parse_call(glslc::arguments_for(request, sent, specialization));
    if (!parsed) FAIL(parsed.error().message);
    const glslc::Call& call = *parsed;
    CHECK(call.settings.options_for(call.inputs.at(0), call.inputs[0].stage.value()) == sent);
    CHECK(call.settings.specialization == specialization);
    CHECK(call.inputs[0].path == "./-odd name");
    CHECK(serialize(call.settings.request) ==
          serialize(SourceRequest{"", {{"A", "x = 1"}, {"B", ""}}, {"lib dir"}, {{"/P", "../p"}}}));
  };
  change_each_field(options, round_trip);
}
