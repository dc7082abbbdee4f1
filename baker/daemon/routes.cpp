#include "baker/daemon/routes.hpp"

#include <algorithm>
#include <charconv>

#include "baker/output/shader_json.hpp"
#include "config/words.hpp"
#include "support/json_text.hpp"
#include "support/secrets.hpp"

namespace baker::daemon {
namespace {

/// A request that has found its route.
struct Call {
  const Request& request;
  std::string name;  ///< The rest of the path, decoded.
  std::vector<config::AxisChoice> query;
};

Response json(unsigned status, const std::string& text) {
  return {status, {{"Content-Type", "application/json"}}, text + '\n'};
}

Response refusal(unsigned status, std::string_view message) {
  return json(status, fmt::format(R"({{"error": {}}})", json_string(message)));
}

/// A '%' that two hexadecimal digits do not follow stands for itself, as in browsers.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return decoded;
}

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

Response get_status(const Services& services, const Call&) {
  const std::vector<Diagnostic> diagnostics = services.project.current().diagnostics;
  std::vector<engine::Problem> of_manifest;
  for (const Diagnostic& each : diagnostics) of_manifest.push_back({each});
  const BakeStatus status = services.rebaker.status();
  const cache::Activity cache = services.cache.activity();
  return json(200, fmt::format(R"({{"state": "{}", "progress": {{"done": {}, "total": {}}}, )"
                               R"("permutations": {}, "compiled": {}, "failed": {}, "diagnostics": {}, )"
                               R"("manifest": {{"valid": {}, "diagnostics": {}}}, )"
                               R"("cache": {{"hits": {}, "misses": {}, "faults": {}}}}})",
                               status.baking ? "baking" : "idle", status.done, status.total,
                               status.permutations, status.compiled, status.failed,
                               engine::to_json(status.problems), !has_errors(diagnostics),
                               engine::to_json(of_manifest), cache.hits, cache.misses, cache.faults));
}

Response get_shaders(const Services& services, const Call&) {
  const std::shared_ptr<const config::Project> project = services.project.current().project;
  std::vector<std::string> shaders;
  for (const config::Shader& shader : project->shaders)
    shaders.push_back('{' + output::shader_members_json(shader) + '}');
  return json(200, fmt::format(R"({{"shaders": {}}})", json_list(shaders)));
}

Response get_binary(const Services& services, const Call& call) {
  const std::shared_ptr<const config::Project> project = services.project.current().project;
  const Result<const config::Shader*> found = project->find_shader(call.name);
  if (!found) return refusal(404, found.error().message);
  const config::Shader& shader = **found;
  if (const Result<uint64_t> index = config::index_of(shader, call.query); !index) {
    return refusal(400, index.error().message);
  }
  const Result<config::Permutation> permutation = config::select(shader, call.query);
  if (!permutation) return refusal(404, permutation.error().message);

  engine::Single baked = services.engine.bake_one(*project, shader, *permutation);
  if (!baked.outcome.succeeded()) {
    const auto problems = engine::find_problems(*project, shader, {&*permutation, 1}, {&baked.outcome, 1});
    return json(422, fmt::format(R"({{"error": {}, "diagnostics": {}}})",
                                 json_string(shader.name + " does not compile"), engine::to_json(problems)));
  }
  const std::string tag = '"' + baked.outcome.binary.hex() + '"';
  Response response{.headers = {{"ETag", tag}, {"Cache-Control", "no-cache"}}};
  if (call.request.header("if-none-match").contains(tag)) {
    response.status = 304;
  } else {
    response.headers["Content-Type"] = "application/octet-stream";
    response.body = std::move(baked.binary);
  }
  return response;
}

struct Route {
  std::string_view path;  ///< One that ends with a slash takes a name after it.
  Response (*get)(const Services&, const Call&);
};

constexpr Route routes[] = {
    {"/v1/status", get_status},
    {"/v1/shaders", get_shaders},
    {"/v1/shaders/", get_binary},
};

Response with_header(Response response, const std::string& name, std::string value) {
  response.headers[name] = std::move(value);
  return response;
}

bool is_authorized(const Request& request, std::string_view token) {
  const std::string given = request.header("authorization");
  constexpr size_t scheme_size = std::string_view("Bearer ").size();
  return (given.starts_with("Bearer ") || given.starts_with("bearer ")) &&
         equals_secret(given.substr(scheme_size), token);
}

}  // namespace

Response respond(const Services& services, const Request& request) {
  if (!is_authorized(request, services.token)) {
    return with_header(refusal(401, "send the daemon's token as 'Authorization: Bearer TOKEN'"),
                       "WWW-Authenticate", "Bearer");
  }
  const size_t question_mark = request.target.find('?');
  const std::string path = percent_decoded(request.target.substr(0, question_mark));
  const auto route = std::ranges::find_if(routes, [&](const Route& each) {
    return each.path.ends_with('/') ? path.starts_with(each.path) : path == each.path;
  });
  if (route == std::end(routes)) return refusal(404, "there is no route " + config::quote(path));
  if (request.method != "GET" && request.method != "HEAD") {
    return with_header(refusal(405, "this route takes only GET and HEAD"), "Allow", "GET, HEAD");
  }
  const std::string query =
      question_mark == std::string::npos ? "" : request.target.substr(question_mark + 1);
  return route->get(services, {request, path.substr(route->path.size()), parse_query(query)});
}

}  // namespace baker::daemon
