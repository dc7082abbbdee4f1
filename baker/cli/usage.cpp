#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/daemon/usage_log.hpp"
#include "baker/output/write_guard.hpp"
#include "cache/location.hpp"
#include "support/json.hpp"

namespace baker::cli {
namespace {

constexpr output::FileKind usage_kind{"usage record", [](std::string_view start) {
                                        return start.starts_with(config::usage_opening) ||
                                               start.starts_with(R"({"shader")");
                                      }};

/// Prints what is wrong, if anything is.
bool add_file(const CommonFlags& flags, const Path& path, config::UsageRecord& record) {
  const Result<std::string> text = read_file(path);
  const std::expected<void, Diagnostic> parsed =
      text ? config::parse_usage_record(*text, path, record)
           : std::unexpected(Diagnostic{.message = text.error().message});
  if (!parsed) print_diagnostics(flags, {&parsed.error(), 1});
  return parsed.has_value();
}

/// The file keeps the permutations that it has, so that records of many runs add up.
int add_to_file(const CommonFlags& flags, config::UsageRecord record, const Path& path) {
  output::WriteGuard guard;
  guard.protect(flags.manifest, "the manifest");
  guard.protect_cache(cache::chosen_path(flags.cache));
  if (const Result<void> allowed = guard.check(path, &usage_kind); !allowed)
    return report(allowed.error(), exit_usage);
  config::UsageRecord before;
  const bool has_content =
      path != "-" && is_regular_file(path) && stamp_of(path).value_or(FileStamp()).size != 0;
  if (has_content && !add_file(flags, path, before)) return exit_failed;
  record.insert(before.begin(), before.end());
  if (const Result<void> written = guard.write(path, config::print_usage_record(record), &usage_kind);
      !written)
    return report(written.error());
  if (path == "-") return exit_done;
  const size_t added = record.size() - before.size();
  if (flags.json) {
    print_json({{"file", path}, {"permutations", record.size()}, {"added", added}});
  } else {
    fmt::print("{}: {}, {} new\n", path, counted(record.size(), "permutation"), added);
  }
  return exit_done;
}

int save(const CommonFlags& flags, const Path& path) {
  Result<config::UsageRecord> record = daemon::UsageLog(flags.manifest).read();
  if (!record) return report(record.error());
  if (record->empty())
    return report({fmt::format("no request is on record for {}; run your program against `baker serve` first",
                               flags.manifest)});
  return add_to_file(flags, std::move(*record), path);
}

}  // namespace

int run_usage(Arguments& arguments) {
  CommonFlags flags(arguments, {"--manifest", "--json"});
  std::string output;
  std::vector<std::string> inputs;
  Arguments saving = arguments.subcommand(
      "save", "Add the permutations that clients have asked the daemon for to a record.");
  Arguments merging = arguments.subcommand("merge", "Add the permutations of several records to one.");
  merging.positionals("FILE", inputs, "Read these records.", Need::required);
  for (Arguments* each : {&saving, &merging})
    each->option("-o,--output", "FILE", output, "Add to this record, or print one if FILE is -.",
                 Need::required);
  arguments.subcommand("clear", "Forget what clients have asked the daemon for. Saved records stay.");
  if (const std::optional<int> status = arguments.parse()) return *status;

  if (saving.chosen()) return save(flags, output);
  if (merging.chosen()) {
    config::UsageRecord record;
    for (const std::string& path : inputs) {
      if (!add_file(flags, path, record)) return exit_failed;
    }
    return add_to_file(flags, std::move(record), output);
  }
  const Result<void> cleared = daemon::UsageLog(flags.manifest).clear();
  return cleared ? exit_done : report(cleared.error());
}

}  // namespace baker::cli
