#include <sstream>

#include "baker/cli/baking.hpp"
#include "baker/cli/commands.hpp"

namespace baker::cli {
namespace {

std::optional<engine::Shard> parse_shard(const std::string& text) {
  std::istringstream words(text);
  engine::Shard shard;
  char slash = 0;
  words >> shard.index >> slash >> shard.count;
  const bool is_exact = text == fmt::format("{}/{}", shard.index, shard.count);
  return is_exact && shard.index < shard.count ? std::optional(shard) : std::nullopt;
}

}  // namespace

int run_bake(Arguments& arguments) {
  BakeFlags flags(arguments);
  std::string shard;
  arguments.option(
      "--shard", "I/N", shard,
      "Split the compiles into N equal parts, and do only part I, counting from 0. By default all are done.");
  if (const std::optional<int> status = arguments.parse()) return *status;
  flags.shard = parse_shard(shard);
  if (arguments.was_given("--shard") && !flags.shard)
    return report({"--shard takes I/N, where I is from 0 to N-1"}, exit_usage);
  return bake_and_report(flags);
}

}  // namespace baker::cli
