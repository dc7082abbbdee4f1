#include "support/json_text.hpp"

#include <catch2/catch.hpp>

TEST_CASE("JSON: quotes are escaped, and a byte that is not UTF-8 is replaced") {
  CHECK(baker::json_string("a \"b\"\xff") == "\"a \\\"b\\\"\ufffd\"");
}
