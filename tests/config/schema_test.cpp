#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "config/keys.hpp"
#include "support/files.hpp"
#include "tests/config/manifest_folder.hpp"

namespace baker::config {
namespace {

using nlohmann::json;
using Names = std::set<std::string>;

Names names(std::span<const std::string_view> some, std::span<const std::string_view> more = {}) {
  Names all(some.begin(), some.end());
  for (const std::string_view name : more) all.emplace(name);
  return all;
}

json read_schema() { return json::parse(read_file(test::source_path("config/baker.schema.json")).value()); }

/// A kind of map: where the schema describes it, where `full_manifest` has one, and its keys.
struct Level {
  std::string definition;
  std::string place;
  Names keys;
};

const Level levels[] = {
    {"", "", names(manifest_keys, option_keys)},
    {"/definitions/shader", "/shaders/a.frag", names(shader_keys, option_keys)},
    {"/definitions/axis", "/shaders/a.frag/permutations/A", names(axis_keys, axis_value_keys)},
    {"/definitions/override", "/shaders/a.frag/overrides/0", names(override_keys, option_keys)},
    {"/definitions/profile", "/profiles/low", names(profile_keys, option_keys)},
};

constexpr std::string_view full_manifest = R"({
  "shaders": {"a.frag": {"permutations": {"A": {"values": "bool"}, "B": [1, 2]}, "overrides": [{"when": "A"}]}},
  "profiles": {"low": {}}
})";

}  // namespace

TEST_CASE("schema: has the keys that the parser takes, and the parser reads each as described") {
  const json schema = read_schema();
  const test::ManifestFolder folder;
  for (const Level& level : levels) {
    const json& definition = schema.at(json::json_pointer(level.definition));
    CHECK(definition.at("additionalProperties") == false);
    Names keys;
    for (const auto& member : definition.at("properties").items()) {
      const std::string& key = member.key();
      CAPTURE(level.place, key);
      keys.insert(key);
      const json& property =
          member.value().contains("examples") ? member.value() : schema.at("definitions").at(key);
      const auto messages_with = [&](const json& value) {
        json manifest = json::parse(full_manifest);
        if (names(axis_value_keys).contains(key)) manifest[json::json_pointer(level.place)].erase("values");
        manifest[json::json_pointer(level.place)][key] = value;
        return folder.messages(manifest.dump());
      };
      for (const json& value : property.value("enum", property.at("examples"))) {
        const bool suits_glsl = value != "dxil" && value != "dxc" && value != "slangc";
        CHECK((suits_glsl ? messages_with(value).empty() : !messages_with(value).contains("unknown")));
      }
      // No key takes this, so a key that the parser ignored would show.
      CHECK(messages_with(json::parse("[[[]]]")).contains("error"));
    }
    CHECK(keys == level.keys);
  }
}

TEST_CASE("schema: lists every stage, target and optimization goal") {
  const json definitions = read_schema().at("definitions");
  CHECK(definitions.at("/shader/properties/stage/enum"_json_pointer).get<Names>() == names(stage_names));
  CHECK(definitions.at("/target/enum"_json_pointer).get<Names>() == names(target_names));
  CHECK(definitions.at("/optimize/enum"_json_pointer).get<Names>() == names(optimize_names));
}

}  // namespace baker::config
