#include <cstdlib>

#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/daemon/address_file.hpp"
#include "baker/daemon/routes.hpp"
#include "support/json_text.hpp"
#include "support/secrets.hpp"

namespace baker::cli {
namespace {

/// So that a status request finds a thread while every core compiles for other requests.
constexpr unsigned spare_handler_threads = 8;

Result<std::string> choose_token() {
  const char* given = std::getenv("BAKER_TOKEN");
  if (given != nullptr && given[0] != '\0') return given;
  return random_token();
}

void print_line(const std::string& message) { std::fputs((message + '\n').c_str(), stderr); }

void announce(const std::string& url, const std::string& address_file, bool as_json) {
  if (as_json) {
    fmt::print("{{\"url\": \"{}\", \"address_file\": {}}}\n", url, json_string(address_file));
  } else {
    fmt::print("Serving on {}. The token is in {}\n", url, address_file);
  }
  std::fflush(stdout);
}

int serve(const CommonFlags& flags, daemon::LiveProject& project, daemon::HttpServer& server) {
  const Result<std::string> token = choose_token();
  if (!token) return report(token.error());
  const auto address_file = daemon::AddressFile::write(server.address(), *token, *project.current().project);
  if (!address_file) return report(address_file.error());

  std::unique_ptr<cache::Cache> cache = open_cache(flags.no_cache, flags.cache);
  // The daemon keeps its results nowhere else, so without the user's cache it has one of its own.
  if (!cache) cache = std::make_unique<cache::Cache>("", nullptr);
  engine::Engine engine({.cache = cache.get(), .threads = flags.threads(), .strict = flags.strict});
  const daemon::Rebaker rebaker(project, engine, print_line);
  const daemon::Services services{*token, project, engine, rebaker, *cache};

  announce(server.address().url(), (*address_file)->path(), flags.json);
  server.run([&](const daemon::Request& request) { return respond(services, request); },
             flags.threads() + spare_handler_threads);
  return exit_done;
}

}  // namespace

int run_serve(Arguments& arguments) {
  CommonFlags flags(arguments);
  std::string listen = "127.0.0.1:0";
  arguments.option("--listen", "HOST:PORT", listen, "A loopback address (default: a free port of 127.0.0.1)");
  if (const std::optional<int> status = arguments.parse()) return *status;
  const Result<daemon::Address> address = daemon::Address::parse(listen);
  if (!address) return report(address.error(), exit_usage);

  daemon::LiveProject project(flags.manifest, load_settings(flags));
  if (const daemon::LiveProject::Snapshot first = project.current(); !first.project) {
    print_diagnostics(first.diagnostics);
    return exit_usage;
  }
  const Result<std::unique_ptr<daemon::HttpServer>> server = daemon::HttpServer::listen(*address);
  if (!server) return report(server.error());
  return serve(flags, project, **server);
}

}  // namespace baker::cli
