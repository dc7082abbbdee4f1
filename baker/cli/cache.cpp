#include "baker/cli/cache_transfer.hpp"
#include "baker/cli/commands.hpp"
#include "cache/eviction.hpp"
#include "cache/inspect.hpp"
#include "cache/location.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace baker::cli {
namespace {

double megabytes(int64_t bytes) { return static_cast<double>(bytes) / 1e6; }

int print_statistics(const std::string& path, bool as_json) {
  const Result<cache::CacheStatistics> read = cache::read_statistics(path);
  if (!read) return report(read.error());
  if (as_json) {
    print_json({{"path", path},
                {"entries", read->entries},
                {"unoptimized", read->unoptimized},
                {"binaries", read->binaries},
                {"binary_bytes", read->binary_bytes},
                {"stored_bytes", read->stored_bytes},
                {"memos", read->records},
                {"file_bytes", read->file_bytes}});
    return exit_done;
  }
  fmt::print("file      {} ({:.1f} MB)\n", path, megabytes(read->file_bytes));
  fmt::print("entries   {} ({} unoptimized)\n", read->entries, read->unoptimized);
  fmt::print("binaries  {} ({:.1f} MB, stored in {:.1f} MB)\n", read->binaries, megabytes(read->binary_bytes),
             megabytes(read->stored_bytes));
  fmt::print("memos     {}\n", read->records);
  return exit_done;
}

int verify(const std::string& path, bool as_json) {
  const cache::Verification result = cache::verify(path);
  if (as_json) {
    print_json({{"path", path}, {"records", result.records}, {"damage", result.damage}});
  } else {
    for (const std::string& each : result.damage) report({each});
    fmt::print("{}: {} records checked, {}\n", path, result.records,
               result.damage.empty() ? "all whole" : "and the cache is damaged");
  }
  return result.damage.empty() ? exit_done : exit_failed;
}

int collect(const Path& path, const std::string& size, bool as_json) {
  const Result<uint64_t> limit = size.empty() ? cache::chosen_limit() : cache::parse_size(size);
  if (!limit) return report(limit.error(), exit_usage);
  const Result<cache::Collected> collected = cache::collect_garbage(path, *limit);
  const Result<cache::CacheStatistics> left =
      collected ? cache::read_statistics(path) : failure_of(collected);
  if (!left) return report(left.error());
  if (collected->started_over) print_warning("the disk was too full to shrink the cache, so it was emptied");
  if (as_json) {
    print_json({{"removed", collected->removed}, {"file_bytes", left->file_bytes}});
  } else {
    fmt::print("{} removed; the cache has {:.1f} MB\n", counted(collected->removed, "record"),
               megabytes(left->file_bytes));
  }
  return exit_done;
}

}  // namespace

int run_cache(Arguments& arguments) {
  CommonFlags flags(arguments,
                    {"--manifest", "--profile", "--define", "--usage", "--cache", "--jobs", "--json"});
  SharingFlags sharing(arguments);
  std::string file;
  std::string size;
  const Arguments stats = arguments.subcommand("stats", "Print what the cache holds.");
  const Arguments verifying =
      arguments.subcommand("verify", "Check every record, and exit with 1 if one is damaged.");
  Arguments gc = arguments.subcommand("gc", "Evict the least recently used entries, down to a size.");
  gc.option("--max-size", "SIZE", size,
            "Shrink to this many bytes, as in 500M or 10G. The default is $BAKER_CACHE_LIMIT, or else 10G.");
  Arguments exporting =
      arguments.subcommand("export", "Write all entries, or with -m those of a manifest, as one file.");
  exporting.option("-o,--output", "FILE", file, "Write the export to this file.", Need::required);
  Arguments importing = arguments.subcommand("import", "Add the entries of an export to the cache.");
  importing.positional("FILE", file, "Read this export.", Need::required);
  if (const std::optional<int> status = arguments.parse()) return *status;

  const std::string path = cache::chosen_path(flags.cache);
  if (flags.no_cache || path.empty()) return report({"this command needs a cache"}, exit_usage);
  // Warn of a missing file, so that a mistyped path does not look like an intact cache.
  if (!importing.chosen() && type_of(path) == FileType::missing)
    print_warning(fmt::format("there is no cache at '{}'", path));
  if (stats.chosen()) return print_statistics(path, flags.json);
  if (verifying.chosen()) return verify(path, flags.json);
  if (gc.chosen()) return collect(path, size, flags.json);

  const Result<Storage> storage = Storage::open(false, path, sharing);
  if (!storage) return report(storage.error(), exit_usage);
  if (importing.chosen()) return import_cache(flags, *storage, file);
  return export_cache(flags, *storage, file, names_project(flags, arguments));
}

}  // namespace baker::cli
