#include "baker/farm/slurm.hpp"

#include <fmt/format.h>

#include <sstream>

#include "support/files.hpp"
#include "support/process.hpp"

namespace baker::farm {
namespace {

/// The command comes as arguments, so that no word of it is ever read as shell.
constexpr std::string_view script = "#!/bin/sh\nexec \"$@\"\n";
/// Slurm would otherwise store the whole environment with the job, tokens and all.
constexpr const char* exported =
    "--export=PATH,LD_LIBRARY_PATH,BAKER_DXC,BAKER_SLANGC,BAKER_GLSLANG_VALIDATOR";

Result<std::string> run(std::vector<std::string> words) {
  const std::string name = words[0];
  const std::optional<std::string> program = find_on_path(name);
  if (!program) return fail("{} is not on PATH; baker farm runs on a machine that can submit to Slurm", name);
  words[0] = *program;
  Result<Finished> ran = run_program(words, std::chrono::minutes(2));
  if (!ran) return failure_of(ran);
  ran->output.erase(ran->output.find_last_not_of('\n') + 1);
  if (ran->status != 0) return fail("{} failed: {}", name, ran->output);
  return std::move(ran->output);
}

/// Slurm's warnings come among the answers, which start with a job's number.
std::string first_number_in(const std::string& output) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (std::string number = line.substr(0, line.find_first_not_of("0123456789")); !number.empty())
      return number;
  }
  return {};
}

}  // namespace

Result<JobArray> JobArray::submit(const ArrayRequest& request) {
  const std::string script_path = request.folder + "/task.sh";
  if (const Result<void> written = replace_file(script_path, script); !written) return failure_of(written);
  std::vector<std::string> words{"sbatch",
                                 "--parsable",
                                 "--requeue",
                                 "--job-name=baker",
                                 exported,
                                 "--chdir=" + request.folder,
                                 "--output=%A-%a.log"};
  words.insert(words.end(), request.more_flags.begin(), request.more_flags.end());
  words.push_back(fmt::format("--array=0-{}", request.tasks - 1));
  // Only the last of these flags counts.
  std::vector<std::string> excluded = request.excluded_nodes;
  for (const std::string& flag : request.more_flags) {
    if (flag.starts_with("--exclude=")) excluded.push_back(flag.substr(flag.find('=') + 1));
  }
  if (!excluded.empty()) words.push_back(fmt::format("--exclude={}", fmt::join(excluded, ",")));
  words.push_back(script_path);
  words.insert(words.end(), request.command.begin(), request.command.end());
  const Result<std::string> answer = run(words);
  if (!answer) return failure_of(answer);
  if (first_number_in(*answer).empty()) return fail("sbatch named no job: {}", *answer);
  return JobArray(first_number_in(*answer));
}

JobArray::~JobArray() {
  if (!id_.empty()) (void)run({"scancel", id_});
}

bool JobArray::has_ended() const {
  const Result<std::string> listed = run({"squeue", "--noheader", "--format=%A", "--jobs=" + id_});
  return listed ? first_number_in(*listed).empty() : listed.error().message.contains("Invalid job id");
}

}  // namespace baker::farm
