#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/daemon/address_file.hpp"
#include "baker/daemon/daemon.hpp"
#include "baker/daemon/glslc_service.hpp"
#include "baker/glslc/direct_mode.hpp"
#include "support/json.hpp"
#include "support/secrets.hpp"
#include "support/system.hpp"

namespace baker::cli {
namespace {

/// So that a request for a cached binary finds a thread while every core compiles for others.
constexpr unsigned spare_threads = 4;

struct ServeFlags : CommonFlags {
  explicit ServeFlags(Arguments& arguments) : CommonFlags(arguments), sharing(arguments) {
    arguments.option("--listen", "HOST:PORT", listen,
                     "Listen on this address. The default is a free port of 127.0.0.1.");
    arguments.flag("--on-demand", settings.on_demand,
                   "Bake only what clients ask for. By default the rest is baked in the background.");
    arguments.flag(
        "--poll", settings.polls,
        "Poll for changes every 500 ms, as a network drive needs. By default the system reports them.");
    arguments.option("--tls-cert", "FILE", certificate,
                     "Serve HTTPS with this PEM certificate chain. The default is plain HTTP.");
    arguments.option("--tls-key", "FILE", key, "Read the certificate's private key from this PEM file.");
    arguments.flag("--insecure", insecure, "Allow plain HTTP on an address that other machines can reach.");
    arguments.comma_list(
        "--allow-host", "NAME", settings.authorization.host_names,
        "Accept requests for this host name. By default only localhost and numeric addresses are accepted.");
    arguments.comma_list("--allow-origin", "URL", settings.authorization.origins,
                         "Accept cross-origin requests from this site, such as http://localhost:8000. By "
                         "default none are accepted.");
    arguments.option("--idle-timeout", "SECONDS", idle_seconds,
                     "Close a connection that is silent or stalled for this long. The default is 60 seconds.",
                     1);
    arguments.option(
        "--tokens", "FILE", tokens,
        "Let the clients in this file use the daemon as a remote cache. Each line is NAME read|write TOKEN.");
    arguments.option("--rate-limit", "N", rate,
                     "Allow each client of --tokens N requests a second. The default is 5000.", 1);
    arguments.flag("--log-json", log_json, "Log one JSON object on each line, in place of the text.");
  }

  SharingFlags sharing;
  std::string tokens;
  std::optional<uint32_t> rate;
  std::string listen = "127.0.0.1:0";
  std::string certificate;
  std::string key;
  bool insecure = false;
  std::optional<uint32_t> idle_seconds;
  bool log_json = false;
  daemon::DaemonOptions settings;
};

Result<daemon::ServerOptions> server_options(const ServeFlags& flags) {
  const Result<daemon::Address> address = daemon::Address::parse(flags.listen);
  if (!address) return failure_of(address);
  if (flags.certificate.empty() != flags.key.empty()) return fail("--tls-cert and --tls-key go together");
  if (!address->is_loopback() && flags.key.empty() && !flags.insecure) {
    return fail(
        "'{}' is not a loopback address, so the token would cross the network in the clear; "
        "give --tls-cert and --tls-key, or --insecure",
        address->host);
  }
  daemon::ServerOptions options{*address, flags.certificate, flags.key};
  if (flags.idle_seconds) options.idle_limit = std::chrono::seconds(*flags.idle_seconds);
  options.compiling_threads = flags.threads() + spare_threads;
  options.allows_large_body = [&flags](const daemon::Request& head) {
    return flags.settings.authorization.allows_large_body(head);
  };
  return options;
}

Result<void> set_up_authorization(ServeFlags& flags) {
  daemon::Authorization& authorization = flags.settings.authorization;
  const Result<std::string> token =
      environment("BAKER_TOKEN").empty() ? random_token() : environment("BAKER_TOKEN");
  const Result<std::vector<daemon::RemoteClient>> remote_clients =
      flags.tokens.empty() ? std::vector<daemon::RemoteClient>() : daemon::read_remote_clients(flags.tokens);
  if (!token || !remote_clients) return token ? failure_of(remote_clients) : failure_of(token);
  authorization.token = *token;
  authorization.remote_clients = *remote_clients;
  if (flags.rate) authorization.max_requests_per_second = *flags.rate;
  return {};
}

/// The hash of the user's settings, or nothing if flags have changed the daemon's remotes or keys.
std::optional<Hash> settings_shared_with_glslc(const Storage& storage) {
  const Result<cache::SharingOptions> of_settings = sharing_options({});
  const bool is_same = of_settings && of_settings->fingerprint() == storage.sharing->options().fingerprint();
  return is_same ? glslc::settings_hash() : std::nullopt;
}

void announce(const std::string& url, const std::string& token, const std::string& address_file,
              bool as_json) {
  if (as_json) {
    print_json({{"url", url}, {"address_file", address_file}});
  } else {
    fmt::print("Serving on {}. The token is in {}\n", url, address_file);
    // This URL holds the token, so it is printed only to a terminal.
    if (prints_to_terminal())
      fmt::print("The live page is {}/#token={}\n", url, daemon::percent_encoded(token));
  }
  std::fflush(stdout);
}

int serve(const ServeFlags& flags, daemon::LiveProject& project, daemon::HttpServer& server) {
  const daemon::Log log(flags.log_json, flags.messages.style());
  Result<Storage> storage = Storage::open(flags.no_cache, flags.cache, flags.sharing,
                                          [&](const std::string& message) { log.warn("cache", message); });
  if (!storage) return report(storage.error(), exit_usage);
  storage->need_cache();  // The daemon keeps its results nowhere else.
  const std::string& token = flags.settings.authorization.token;
  const auto address_file = daemon::AddressFile::write(server, token, project.identity(), flags.profile);
  if (!address_file) return report(address_file.error());

  engine::Engine engine(engine_options(flags, *storage));
  {
    daemon::Daemon running(flags.settings, project, engine, server, log);
    const auto service = daemon::GlslcService::start(engine, running.foreground,
                                                     settings_shared_with_glslc(*storage), flags.threads());
    if (!service) log.warn("workers", "baker glslc cannot use this daemon: " + service.error().message);
    if (!stamp_of(flags.manifest))
      log.note("manifest",
               fmt::format("there is no {}, so there are no shaders to serve yet", flags.manifest));
    announce(server.url(), token, (*address_file)->path(), flags.json);
    running.run();
  }
  log.note("stopped", "stopped");
  return exit_done;
}

}  // namespace

int run_serve(Arguments& arguments) {
  ServeFlags flags(arguments);
  if (const std::optional<int> status = arguments.parse()) return *status;
  if (const Result<void> ready = set_up_authorization(flags); !ready)
    return report(ready.error(), exit_usage);
  const Result<daemon::ServerOptions> options = server_options(flags);
  if (!options) return report(options.error(), exit_usage);

  const bool may_lack_manifest = !names_project(flags, arguments);
  daemon::LiveProject project(flags.manifest, load_settings(flags), may_lack_manifest);
  if (const daemon::LiveProject::Snapshot first = project.refresh(); !first.project) {
    print_diagnostics(flags, first.diagnostics);
    return exit_usage;
  }
  const Result<std::unique_ptr<daemon::HttpServer>> server = daemon::HttpServer::listen(*options);
  if (!server) return report(server.error());
  return serve(flags, project, **server);
}

}  // namespace baker::cli
