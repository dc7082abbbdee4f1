#include "baker/farm/task.hpp"

#include <algorithm>

#include "baker/engine/workers.hpp"
#include "baker/farm/staging.hpp"
#include "compiler/frontend/external_identity.hpp"
#include "compiler/identity.hpp"
#include "support/parallel.hpp"
#include "support/system.hpp"

namespace baker::farm {
namespace {

size_t number_in(const char* variable) { return std::strtoul(environment(variable).c_str(), nullptr, 10); }

Result<void> refuse(const Staging& staging, const std::string& reason) {
  if (Result<void> written = staging.write_refusal({environment("SLURMD_NODENAME"), reason}); !written)
    return written;
  return fail("{}", reason);
}

/// The external compiler that the job needs, if this node has another build of it or none.
std::optional<Compiler> missing_compiler(const Job& job) {
  const auto unless_here = [](Compiler compiler, const ExternalInput& wanted) {
    const Result<Hash> identity = find_compiler(compiler)->identity;
    return identity && *identity == wanted.identity ? std::nullopt : std::optional(compiler);
  };
  if (const auto* compile = std::get_if<CompileJob>(&job); compile != nullptr && compile->source.external)
    return unless_here(compile->options.compiler, *compile->source.external);
  if (const auto* translation = std::get_if<TranslateJob>(&job); translation != nullptr && translation->dxc)
    return unless_here(Compiler::dxc, translation->dxc->compiler);
  return std::nullopt;
}

Result<void> run_shard(const Staging& staging, const std::string& shard, engine::Workers& workers) {
  const Result<std::vector<Job>> jobs = staging.read_jobs(shard);
  if (!jobs) return failure_of(jobs);
  for (const Job& job : *jobs) {
    if (const std::optional<Compiler> missing = missing_compiler(job))
      return refuse(staging, fmt::format("it has another {}, or none", name_of(*missing)));
  }

  const auto run = [&](const Job& job) -> Result<JobResult> {
    engine::JobOutcome ran = workers.run(job, engine::Scheduler());
    return ran ? Result<JobResult>(std::move(*ran)) : fail("{}", ran.error().message);
  };
  std::vector<StagedResult> results(jobs->size());
  parallel_for(jobs->size(), std::max<size_t>(number_in("SLURM_CPUS_ON_NODE"), 1), [&](size_t at) {
    results[at] = {job_name((*jobs)[at]), run((*jobs)[at])};
    // A worker may have died because Slurm is ending the task, and not because of the shader.
    if (!results[at].result) results[at].result = run((*jobs)[at]);
  });
  return staging.write_results(shard, results);
}

}  // namespace

std::string toolchain_name() {
  const Hash build = hash_bytes(compiler_identity_hash().hex() + translator_identity_hash().hex());
  return fmt::format("glslang {} in build {}", compiler_identity().glslang, build.hex());
}

Result<void> run_task(const TaskArguments& task) {
  const Staging staging(task.folder);
  const size_t task_count = number_in("SLURM_ARRAY_TASK_COUNT");
  if (task_count == 0) return fail("this is for the tasks of a job array that `baker farm` has submitted");
  if (task.toolchain != toolchain_name())
    return refuse(staging, fmt::format("it has {}, not {}", toolchain_name(), task.toolchain));
  const Result<std::vector<std::string>> shards = staging.read_plan(task.array);
  if (!shards) return failure_of(shards);
  engine::Workers workers(task.limits, engine::ServerStart::new_process, nullptr, nullptr);
  for (size_t at = number_in("SLURM_ARRAY_TASK_ID"); at < shards->size(); at += task_count) {
    if (staging.has_results((*shards)[at])) continue;
    if (Result<void> done = run_shard(staging, (*shards)[at], workers); !done) return done;
  }
  return {};
}

}  // namespace baker::farm
