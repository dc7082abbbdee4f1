#include "baker/daemon/routes.hpp"

#include <algorithm>
#include <charconv>

#include "baker/daemon/check.hpp"
#include "baker/daemon/cross_origin.hpp"
#include "baker/daemon/page/page.hpp"
#include "baker/daemon/remote_cache.hpp"
#include "baker/daemon/status.hpp"
#include "baker/engine/problems_json.hpp"
#include "baker/output/shader_json.hpp"
#include "config/words.hpp"
#include "support/file_stamp.hpp"
#include "support/secrets.hpp"

namespace baker::daemon {
namespace {

constexpr const char* binary_type = "application/octet-stream";

/// A request that has found its route. The request outlives whatever is deferred.
struct RoutedRequest {
  Daemon& daemon;
  const Request& request;
  std::string name;  ///< The rest of the path, decoded.
  std::vector<config::AxisChoice> query;
  std::string backend;  ///< Empty unless the path names one.
};

enum class Part : bool { binary, reflection };

std::vector<config::AxisChoice> parse_query(std::string query) {
  std::ranges::replace(query, '+', ' ');
  std::vector<config::AxisChoice> choices;
  for (const std::string_view pair : config::split(query, '&')) {
    const size_t equals = pair.find('=');
    if (pair.empty()) continue;
    choices.push_back({percent_decoded(pair.substr(0, equals)),
                       equals == pair.npos ? "" : percent_decoded(pair.substr(equals + 1))});
  }
  return choices;
}

std::expected<PermutationRef, Response> find_permutation(const RoutedRequest& call,
                                                         const ProjectPointer& project) {
  const Result<const config::Shader*> shader = project->find_shader(call.name, call.backend);
  if (!shader) return std::unexpected(refusal(404, shader.error().message));
  Result<config::Permutation> permutation = config::select(**shader, call.query);
  if (!permutation) {
    const bool is_left_out = config::index_of(**shader, call.query).has_value();
    return std::unexpected(refusal(is_left_out ? 404 : 400, permutation.error().message));
  }
  return PermutationRef{*shader, std::move(*permutation)};
}

void add_link_set(Response& response, const config::Shader& shader) {
  if (shader.link_set != 0) response.headers.emplace_back("Baker-Link-Set", std::to_string(shader.link_set));
}

Response respond_with(const RoutedRequest& call, const CachedResponse& cached, Part part) {
  Response response{.headers = {{"ETag", cached.etag},
                                {"Cache-Control", "no-cache"},
                                {"Baker-Index", std::to_string(cached.permutation.second)},
                                {"Baker-Format", cached.format},
                                {"Baker-Binary", cached.summary.code.hex()},
                                {"Baker-Reflection", cached.summary.reflection.hex()},
                                {"Baker-Layout", cached.summary.layout.hex()}}};
  add_link_set(response, *cached.permutation.first);
  if (const uint32_t link_set = cached.permutation.first->link_set) {
    const uint64_t version =
        call.daemon.link_versions.version_of(cached.project, link_set, cached.dependencies);
    response.headers.emplace_back("Baker-Link-Version", std::to_string(version));
  }
  if (call.request.header("if-none-match").contains(cached.etag)) {
    response.status = 304;
  } else {
    response.headers.emplace_back("Content-Type", part == Part::binary ? binary_type : "application/json");
    response.body = part == Part::binary ? cached.code : cached.reflection;
  }
  return response;
}

Response refuse_for_errors(const RoutedRequest& call, const config::Project& project,
                           const PermutationRef& ref, const Built& built) {
  call.daemon.background.note_failed_request();
  const engine::Outcome& outcome = built.result.outcome;
  const std::vector<engine::Problem> problems =
      engine::find_problems(project, *ref.shader, {&ref.permutation, 1}, {&outcome, 1});
  Response response = json({{"error", call.name + " does not compile"}, {"diagnostics", problems}}, 422);
  response.headers.emplace_back("Baker-Index", std::to_string(ref.permutation.index));
  add_link_set(response, *ref.shader);
  return response;
}

/// Globs are matched again only if that could change the answer, since they may cover thousands of files.
ProjectPointer project_for(const RoutedRequest& call) {
  ProjectPointer project = call.daemon.project.for_request();
  const Result<const config::Shader*> shader = project->find_shader(call.name, call.backend);
  const bool is_settled =
      shader && !(*shader)->has_stage_from_pragma && stamp_of(project->resolve((*shader)->source));
  return is_settled ? project : call.daemon.project.refresh().project;
}

/// Starts again whenever a save has outdated a slow compile.
Response bake_and_respond(const RoutedRequest& call, Part part) {
  Daemon& daemon = call.daemon;
  do {
    const ProjectPointer project = project_for(call);
    const std::expected<PermutationRef, Response> ref = find_permutation(call, project);
    if (!ref) return ref.error();
    if (!daemon.table.note_request(project, *ref)) {
      daemon.project.refresh();  // Another thread is putting a new project in its place.
      continue;
    }
    daemon.record_use(*ref);
    const bool is_new = !daemon.table.latest_result(*ref);
    Built built = daemon.runner.bake_for_request(project, *ref, call.request.client_has_left);
    if (built.result.outcome.succeeded()) {
      // On demand, nothing else has the background check the groups with this permutation.
      if (is_new && daemon.options.on_demand && !project->groups.empty()) daemon.table.advance();
      return respond_with(call, *daemon.responses.add(project, *ref, std::move(built)), part);
    }
    if (built.result.outcome.origin == engine::Origin::failed)
      return refuse_for_errors(call, *project, *ref, built);
  } while (!daemon.foreground.is_stopping() && !call.request.client_has_left());
  return refusal(
      503, daemon.foreground.is_stopping() ? "the daemon is stopping" : "the client has closed its side");
}

/// Null unless the answer is in memory, and stamps alone show that it is right.
ResponseCache::Pointer find_in_memory(const RoutedRequest& call) {
  Daemon& daemon = call.daemon;
  // On a network drive, only opening a file sees through the client's cache of stamps.
  const ProjectPointer project = daemon.options.polls ? nullptr : daemon.project.if_unchanged();
  if (!project) return nullptr;
  const std::expected<PermutationRef, Response> ref = find_permutation(call, project);
  ResponseCache::Pointer cached =
      ref && daemon.table.note_request(project, *ref) ? daemon.responses.find(*ref) : nullptr;
  // The files may have changed and come back. Unless the table hears of that, the next change brings no
  // event.
  const std::optional<ResultSummary> latest = cached ? daemon.table.latest_result(*ref) : std::nullopt;
  if (!latest || !latest->has_content_of(cached->summary)) return nullptr;
  daemon.record_use(*ref);
  return cached;
}

template <Part part>
Answer get_permutation(const RoutedRequest& call) {
  if (const ResponseCache::Pointer cached = find_in_memory(call)) return respond_with(call, *cached, part);
  return Deferred{[call] { return bake_and_respond(call, part); }, true};
}

Response get_blob(const RoutedRequest& call) {
  const std::optional<Hash> hash = Hash::from_hex(call.name);
  std::optional<std::string> stored = hash ? call.daemon.cache.read(*hash) : std::nullopt;
  const Bytes kept = hash && !stored ? call.daemon.responses.find_content(*hash) : nullptr;
  if (!stored && !kept) return refusal(404, "nothing is stored under " + quote(call.name));
  Response response = content(binary_type, stored ? std::move(*stored) : std::string(*kept));
  response.headers.emplace_back("Cache-Control", "private, max-age=31536000, immutable");
  return response;
}

Response get_entry(const RoutedRequest& call) {
  return get_shared_entry(call.daemon.cache, call.daemon.sharing.options().trust, call.name);
}
Response put_entry(const RoutedRequest& call) {
  return put_shared_entry(call.daemon.cache, call.daemon.sharing.options().trust, call.name,
                          call.request.body);
}

Json backends_json(const config::Project& project) {
  Json backends = Json::array();
  for (const auto& [name, format] : project.backends)
    backends.push_back({{"name", name}, {"format", format}});
  return backends;
}

Response get_backends(const RoutedRequest& call) {
  return json({{"backends", backends_json(*call.daemon.project.refresh().project)}});
}

/// Each shader once, with the backends that have it.
Response get_shaders(const RoutedRequest& call) {
  const ProjectPointer project = call.daemon.project.refresh().project;
  if (const auto backend = project->find_backend(call.backend); !backend && !call.backend.empty())
    return refusal(404, backend.error().message);
  Json shaders = Json::array();
  for (const config::Shader& shader : project->shaders) {
    if (!call.backend.empty() && shader.backend != call.backend) continue;
    if (shaders.empty() || shaders.back()["name"] != shader.name)
      shaders.push_back(output::shader_json(shader));
    if (!shader.backend.empty()) shaders.back()["backends"].push_back(shader.backend);
  }
  Json list{{"shaders", std::move(shaders)}};
  if (!project->backends.empty()) list["backends"] = backends_json(*project);
  return json(list);
}

Response get_permutations(const RoutedRequest& call) {
  const ProjectPointer project = call.daemon.project.refresh().project;
  const Result<const config::Shader*> shader = project->find_shader(call.name, call.backend);
  return shader ? json(permutations_json(call.daemon.table, **shader)) : refusal(404, shader.error().message);
}

Response get_usage(const RoutedRequest& call) {
  const Result<config::UsageRecord> record = call.daemon.usage.read();
  return record ? content("application/jsonl", config::print_usage_record(*record))
                : refusal(500, record.error().message);
}

Response get_status(const RoutedRequest& call) { return json(status_json(call.daemon)); }

template <bool paused>
Response set_paused(const RoutedRequest& call) {
  call.daemon.background.set_paused(paused);
  return get_status(call);
}

Answer get_check(const RoutedRequest& call) {
  return Deferred{[call] { return check_everything(call.daemon, call.request); }, true};
}

Answer get_metrics(const RoutedRequest& call) {
  return Deferred{[&daemon = call.daemon, traffic = call.daemon.server.traffic()] {
    return content("text/plain; version=0.0.4", metrics_text(daemon, traffic));
  }};
}

Answer get_events(const RoutedRequest& call) {
  const EventLog& events = call.daemon.events;
  uint64_t position = events.latest();
  std::string greeting;
  if (const std::string last = call.request.header("last-event-id"); last.empty()) {
    greeting = EventLog::text(position, "progress", call.daemon.background.progress().json());
  } else {
    position = 0;  // What is not a number gets a reset.
    std::from_chars(last.data(), last.data() + last.size(), position);
  }
  return Response{.headers = {{"Content-Type", "text/event-stream"}, {"Cache-Control", "no-store"}},
                  .stream = [&events, position, greeting]() mutable {
                    return std::exchange(greeting, {}) + events.read(position);
                  }};
}

Response page(unsigned status) {
  const Result<std::string> nonce = random_token();
  if (!nonce) return refusal(500, nonce.error().message);
  Response response = content("text/html; charset=utf-8", page_html(*nonce), status);
  response.headers.emplace_back(
      "Content-Security-Policy",
      fmt::format("default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; connect-src 'self'; "
                  "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
                  *nonce));
  response.headers.emplace_back("Cache-Control", "no-store");
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

Answer get_page(const RoutedRequest&) { return page(200); }

template <Response (*respond)(const RoutedRequest&)>
Answer deferred(const RoutedRequest& call) {
  return Deferred{[call] { return respond(call); }};
}

struct Route {
  std::string_view method;
  std::string_view path;  ///< A star at its end stands for a name.
  Answer (*answer)(const RoutedRequest&);
  bool takes_backend = false;  ///< It is also below /v1/backends/{backend}/.
};

constexpr Route routes[] = {
    {"GET", "/v1/shaders/*", get_permutation<Part::binary>, true},
    {"GET", "/v1/reflection/*", get_permutation<Part::reflection>, true},
    {"GET", "/v1/blobs/*", deferred<get_blob>},
    {"GET", "/v1/cache/*", deferred<get_entry>},
    {"PUT", "/v1/cache/*", deferred<put_entry>},
    {"GET", "/v1/shaders", deferred<get_shaders>, true},
    {"GET", "/v1/permutations/*", deferred<get_permutations>, true},
    {"GET", "/v1/backends", deferred<get_backends>},
    {"GET", "/v1/status", deferred<get_status>},
    {"GET", "/v1/usage", deferred<get_usage>},
    {"GET", "/v1/check", get_check},
    {"GET", "/v1/events", get_events},
    {"POST", "/v1/pause", deferred<set_paused<true>>},
    {"POST", "/v1/resume", deferred<set_paused<false>>},
    {"GET", "/metrics", get_metrics},
    {"GET", "/", get_page},
};

/// Takes "backends/{backend}/" out of the path, and returns the name.
std::string take_backend(std::string& path) {
  constexpr std::string_view start = "/v1/backends/";
  const size_t end = path.starts_with(start) ? path.find('/', start.size()) : path.npos;
  if (end == path.npos || end == start.size()) return {};
  return std::exchange(path, "/v1" + path.substr(end)).substr(start.size(), end - start.size());
}

Answer authorize_and_route(Daemon& daemon, const Request& request) {
  const size_t question_mark = request.target.find('?');
  const std::string whole_path = percent_decoded(request.target.substr(0, question_mark));
  std::string path = whole_path;
  const std::string backend = take_backend(path);
  if (std::optional<Response> refused = daemon.options.authorization.refuse(request)) {
    // A browser cannot send the token when it opens a page. The page holds no data, and asks for it.
    return refused->status == 401 && path == "/" ? page(401) : std::move(*refused);
  }
  std::string allowed;
  for (const Route& route : routes) {
    const std::string_view start = route.path.substr(0, route.path.find('*'));
    if (start == route.path ? path != start : !path.starts_with(start)) continue;
    if (!backend.empty() && !route.takes_backend) continue;
    if (route.method != (request.method == "HEAD" ? "GET" : request.method)) {
      allowed += fmt::format("{}{}", allowed.empty() ? "" : ", ",
                             route.method == "GET" ? "GET, HEAD" : route.method);
      continue;
    }
    const std::string query =
        question_mark == std::string::npos ? "" : request.target.substr(question_mark + 1);
    return route.answer({daemon, request, path.substr(start.size()), parse_query(query), backend});
  }
  if (allowed.empty()) return refusal(404, "there is no route " + quote(whole_path));
  Response response = refusal(405, "this route takes " + allowed);
  response.headers.emplace_back("Allow", allowed);
  return response;
}

}  // namespace

Answer answer(Daemon& daemon, const Request& request) {
  if (!daemon.options.authorization.is_from_allowed_site(request))
    return authorize_and_route(daemon, request);
  return shared_with(request.header("origin"), request.method == "OPTIONS"
                                                   ? preflight_response()
                                                   : authorize_and_route(daemon, request));
}

}  // namespace baker::daemon
