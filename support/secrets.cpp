#include "support/secrets.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "support/descriptor.hpp"
#include "support/hash.hpp"

namespace baker {

Result<std::string> random_token() {
  Hash bits;
  if (::getentropy(&bits, sizeof bits) == 0) return bits.hex();
  return fail("cannot get random bytes: {}", std::generic_category().message(errno));
}

bool equals_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  volatile int difference = 0;
  for (size_t at = 0; at < secret.size(); ++at) difference = difference | (given[at] ^ secret[at]);
  return difference == 0;
}

Result<void> replace_private_file(const std::string& path, std::string_view content) {
  std::string written = path + ".XXXXXX";
  const Descriptor file(::mkostemp(written.data(), O_CLOEXEC));
  if (file && ::write(file.number(), content.data(), content.size()) == std::ssize(content) &&
      std::rename(written.c_str(), path.c_str()) == 0) {
    return {};
  }
  const int error = errno;
  if (file) ::unlink(written.c_str());
  return fail("cannot write {}: {}", path, std::generic_category().message(error));
}

}  // namespace baker
