// The work that a worker process does. Jobs and their results go through support/serialize.hpp.
#pragma once

#include <variant>

#include "compiler/compile.hpp"
#include "compiler/link/link_job.hpp"
#include "compiler/translate/translate_job.hpp"
#include "support/artifact.hpp"

namespace baker {

/// Asks glslang or dxc for the value of one of its predefined macros. The answer is the job's one artifact.
struct MacroProbe {
  std::string name;
  std::string version;  ///< What follows `#version`.
  CompileOptions options;
  Hash dxc;  ///< The identity of the dxc that is to answer.
};

using Job = std::variant<CompileJob, TranslateJob, MacroProbe, LinkJob>;

struct JobOutput {
  std::vector<Artifact> artifacts;
  std::string unoptimized_because;  ///< Empty unless the optimizer gave up.
  std::string fell_back_on;         ///< The construct that made `auto` use glslang, if there was one.
};

struct JobResult {
  std::vector<Diagnostic> diagnostics;           ///< They hold for all the outputs.
  std::vector<glsl::SourceError> native_errors;  ///< As in `CompileResult`.
  /// A compile has one for each specialization, and any other job has one. There is none after an error.
  std::vector<std::expected<JobOutput, Diagnostic>> outputs;
  CompileTimes times;      ///< Wall time, for a trace.
  double cpu_seconds = 0;  ///< Of the whole job, with external compilers. The worker measures it.

  bool fell_back() const;
};

JobResult run_job(const Job& job);

/// Whether a job that has a dialect may yet do without glslang.
bool tries_native_front_end(const Job& job);
/// For such a job: the result of `run_job`, or nothing if that needs glslang after all.
std::optional<JobResult> run_job_natively(const Job& job);

inline bool runs_front_end(const Job& job) { return std::holds_alternative<CompileJob>(job); }

/// Whether the job may load dxcompiler into the process that runs it.
bool may_load_dxc(const Job& job);

/// Jobs with the same dialect share glslang's tables of built-ins. It is empty for a job that needs none.
std::string dialect_of(const Job& job);

/// Has glslang build those tables, which takes some 100 ms. Processes that are forked afterwards inherit
/// them.
void warm_up(const Job& like);

}  // namespace baker
