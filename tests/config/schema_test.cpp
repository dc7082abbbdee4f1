// Generates config/baker.schema.json from schema.in.json and the option table, and checks it against the
// reader.
#include <catch2/catch.hpp>
#include <cstdlib>
#include <set>

#include "config/keys.hpp"
#include "config/stage_aliases.hpp"
#include "config/words.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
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

Names with_options(std::span<const std::string_view> keys) {
  Names all = names(keys, project_option_keys);
  for (const OptionSpec& spec : manifest_options()) all.emplace(spec.key);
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
    {"", "", with_options(manifest_keys)},
    {"/definitions/shader", "/shaders/a.frag", with_options(shader_keys)},
    {"/definitions/axis", "/shaders/a.frag/permutations/A", names(axis_keys, axis_value_keys)},
    {"/definitions/override", "/shaders/a.frag/overrides/0", with_options(override_keys)},
    {"/definitions/profile", "/profiles/low", with_options(profile_keys)},
    {"/definitions/backend", "/backends/web", with_options(backend_keys)},
};

constexpr std::string_view full_manifest = R"({
  "shaders": {"a.frag": {"permutations": {"A": {"values": "bool"}, "B": [1, 2]}, "overrides": [{"when": "A"}]}},
  "profiles": {"low": {}},
  "backends": {"web": {"format": "essl"}}
})";

Json type_of(const Option& option) {
  // YAML reads 6.2 and 2021 as numbers.
  const Json text = {{"type", {"string", "number"}}, {"minLength", 1}};
  const Json number = {{"type", "integer"}, {"minimum", 0}};
  const Json named_numbers = {
      {"type", "object"}, {"propertyNames", {{"enum", option.choices}}}, {"additionalProperties", number}};
  Json choices = option.choices;
  for (const std::string_view choice : option.choices) {
    if (const Json as_number = Json::parse(choice, nullptr, false); as_number.is_number())
      choices.push_back(as_number);
  }
  switch (option.field.kind) {
    case OptionKind::boolean:
      if (!choices.empty())
        return {{"anyOf", {{{"type", "boolean"}}, {{"enum", choices}}}}, {"examples", {true, choices[0]}}};
      return {{"type", "boolean"}, {"examples", {true}}};
    case OptionKind::choice: return {{"enum", choices}, {"examples", {option.choices.back()}}};
    case OptionKind::number: return number;
    case OptionKind::text: return text;
    case OptionKind::list: return {{"anyOf", {text, {{"type", "array"}, {"items", text}}}}};
    case OptionKind::named_numbers: return named_numbers;
    case OptionKind::numbered_maps:
      return {{"type", "object"},
              {"propertyNames", {{"pattern", "^[0-9]+$"}}},
              {"additionalProperties", named_numbers}};
  }
  std::unreachable();
}

std::string generate_schema() {
  Json schema = Json::parse(read_file(test::source_path("config/schema.in.json")).value());
  schema["$comment"] = "Generated from config/schema.in.json and compiler/option_table.cpp. Do not edit.";
  std::vector<std::string> keys(std::begin(project_option_keys), std::end(project_option_keys));
  for (const Option& option : option_table()) {
    if (option.key.empty()) continue;
    Json& definition = schema["definitions"][keys.emplace_back(option.key)];
    definition["description"] = option.help;
    definition.update(type_of(option));
    if (!option.example.empty()) definition["examples"] = Json::array({Json::parse(option.example)});
  }
  for (const std::string level :
       {"", "/definitions/shader", "/definitions/override", "/definitions/profile", "/definitions/backend"}) {
    for (const std::string& key : keys)
      schema[Json::json_pointer(level)]["properties"][key]["$ref"] = "#/definitions/" + key;
  }
  const Json extensions = {{fmt::format("^{}", extension_prefix), Json::object()}};
  schema["patternProperties"] = extensions;
  for (const char* level : {"shader", "axis", "override", "profile", "backend", "group"})
    schema["definitions"][level]["patternProperties"] = extensions;
  Json& stages = schema[Json::json_pointer("/definitions/shader/properties/stage/anyOf/0/enum")];
  for (const std::string_view name : stage_names) stages.push_back(name);
  for (const StageAlias& alias : stage_aliases) stages.push_back(alias.name);
  return schema.dump(2) + '\n';
}

}  // namespace

TEST_CASE("schema: is up to date") {
  const std::string path = test::source_path("config/baker.schema.json");
  if (std::getenv("BAKER_UPDATE_SCHEMA") != nullptr) REQUIRE(replace_file(path, generate_schema()));
  INFO("To regenerate it, run: BAKER_UPDATE_SCHEMA=1 ctest --test-dir build -R 'schema: is up to date'");
  const bool is_current = read_file(path).value() == generate_schema();
  CHECK(is_current);
}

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

TEST_CASE("schema: lists every target, compiler and language") {
  const json definitions = read_schema().at("definitions");
  CHECK(definitions.at("/target/enum"_json_pointer).get<Names>() == names(target_names));
  CHECK(definitions.at("/compiler/enum"_json_pointer).get<Names>() == names(compiler_names));
  CHECK(definitions.at("/shader/properties/language/enum"_json_pointer).get<Names>() ==
        names(language_names));
}

}  // namespace baker::config
