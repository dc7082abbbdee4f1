// Many GETs and PUTs at once, over connections that are kept. This keeps libcurl in one file.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "cache/remote.hpp"

namespace baker::cache {

struct HttpReply {
  long status = 0;
  std::string body;
};

/// For one thread, but for `wake`.
class HttpClient {
 public:
  using Done = std::function<void(Result<HttpReply>)>;

  static Result<std::unique_ptr<HttpClient>> make();
  virtual ~HttpClient() = default;

  /// A PUT if there is a body. `owner` is for `abandon`. It follows no redirect.
  virtual void start(const Remote& remote, const Hash& key, std::optional<std::string> body,
                     const void* owner, Done done) = 0;
  /// Ends an owner's transfers at once, each with an error.
  virtual void abandon(const void* owner) = 0;
  /// Moves bytes and calls `done`, after sleeping until there is something to do, but for no longer than
  /// this.
  virtual void run(std::chrono::milliseconds patience) = 0;
  virtual void wake() = 0;
};

}  // namespace baker::cache
