#include <filesystem>

#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "cache/inspect.hpp"
#include "support/json_text.hpp"

namespace baker::cli {
namespace {

double megabytes(int64_t bytes) { return static_cast<double>(bytes) / 1e6; }

int print_statistics(const std::string& path, bool as_json) {
  const Result<cache::Statistics> read = cache::read_statistics(path);
  if (!read) return report(read.error());
  if (as_json) {
    fmt::print(
        R"({{"path": {}, "entries": {}, "unoptimized": {}, "binaries": {}, "binary_bytes": {}, "stored_bytes": {}, )"
        R"("memos": {}, "file_bytes": {}}})"
        "\n",
        json_string(path), read->entries, read->unoptimized, read->binaries, read->binary_bytes,
        read->stored_bytes, read->memos, read->file_bytes);
    return exit_done;
  }
  fmt::print("file      {} ({:.1f} MB)\n", path, megabytes(read->file_bytes));
  fmt::print("entries   {} ({} unoptimized)\n", read->entries, read->unoptimized);
  fmt::print("binaries  {} ({:.1f} MB, stored in {:.1f} MB)\n", read->binaries, megabytes(read->binary_bytes),
             megabytes(read->stored_bytes));
  fmt::print("memos     {}\n", read->memos);
  return exit_done;
}

int verify(const std::string& path, bool as_json) {
  const cache::Verification result = cache::verify(path);
  if (as_json) {
    fmt::print("{{\"path\": {}, \"records\": {}, \"damage\": {}}}\n", json_string(path), result.records,
               json_strings(result.damage));
  } else {
    for (const std::string& fault : result.damage) report({fault});
    fmt::print("{}: {} records checked, {}\n", path, result.records,
               result.damage.empty() ? "all whole" : "not all whole");
  }
  return result.damage.empty() ? exit_done : exit_failed;
}

}  // namespace

int run_cache(Arguments& arguments) {
  CommonFlags flags(arguments);
  const Arguments stats = arguments.subcommand("stats", "Print what the cache holds");
  arguments.subcommand("verify", "Check every record, and exit with 1 if one is damaged");
  if (const std::optional<int> status = arguments.parse()) return *status;
  const std::string path = cache::chosen_path(flags.cache);
  // An empty cache is no fault, but a mistyped path must not pass for a whole one.
  if (std::error_code ignored; !std::filesystem::exists(path, ignored))
    fmt::print(stderr, "baker: warning: there is no cache at '{}'\n", path);
  return stats.chosen() ? print_statistics(path, flags.json) : verify(path, flags.json);
}

}  // namespace baker::cli
