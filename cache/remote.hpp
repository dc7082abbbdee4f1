// Where a remote cache is, and how to get in.
#pragma once

#include <chrono>
#include <string>

#include "support/hash.hpp"
#include "support/result.hpp"

namespace baker::cache {

struct Remote {
  std::string url;  ///< http://, https:// or s3://. It holds no secret, so messages name it.
  bool is_read_only = false;
  /// A bearer token; or with `user`, a password; or for S3, the secret of the access key `user`.
  std::string secret;
  std::string user;
  std::string s3_endpoint;  ///< Empty for Amazon's.
  std::string s3_region = "us-east-1";
  std::string s3_session_token;
  std::string ca_file;
  std::chrono::milliseconds timeout = std::chrono::seconds(3);

  bool is_s3() const { return url.starts_with("s3://"); }
  /// The error repeats no part of the remote that could be a secret.
  Result<void> check() const;
  std::string url_of(const Hash& key) const;
};

}  // namespace baker::cache
