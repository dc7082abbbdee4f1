#include "support/hash.hpp"

#include <catch2/catch.hpp>

using namespace baker;

TEST_CASE("hash: it is XXH3-128 in its canonical spelling") {
  CHECK(hash_bytes("").hex() == "99aa06d3014798d86001c324468d497f");
}

TEST_CASE("hash: only 32 hexadecimal digits are read back") {
  const Hash hash = hash_bytes("shader");
  CHECK(Hash::from_hex(hash.hex()) == hash);
  CHECK_FALSE(Hash::from_hex(hash.hex().substr(1)));
  CHECK_FALSE(Hash::from_hex(std::string(31, '0') + "g"));
}
