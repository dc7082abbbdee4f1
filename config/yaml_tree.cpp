// yaml-cpp's own tree hides duplicate keys, turns `null` into nothing and expands aliases without limit,
// so this one is built from its parser's events.
#include "config/yaml_tree.hpp"

#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>

#include "config/words.hpp"
#include "support/files.hpp"
#include "support/line_ends.hpp"

namespace baker::config {
namespace {

constexpr size_t max_nesting = 32;
constexpr size_t max_aliased_megabytes = 64;

Place place_of(const YAML::Mark& mark) {
  return {static_cast<uint32_t>(mark.line + 1), static_cast<uint32_t>(mark.column + 1)};
}

/// Throws YamlError.
class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text) {}

  std::deque<Node> take_nodes() {
    if (nodes_.empty()) nodes_.push_back({.place = {1, 1}});
    return std::move(nodes_);
  }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override { finished_ = true; }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::string_view word = null_word_at(mark);
    if (!word.empty()) return OnScalar(mark, "?", anchor, std::string(word));
    if (finished_) return;  // A closing "---".
    Node& node = start(Node::Kind::empty, mark, "?", anchor);
    // The mark of a missing value is that of whatever follows.
    if (open_.size() > 1 && open_.rbegin()[1].key) node.place = open_.rbegin()[1].key->place;
    finish();
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node& node = start(Node::Kind::text, mark, tag, anchor);
    node.text = value;
    node.quoted = tag == "!";
    bytes_ += value.size();
    finish();
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YamlError{place_of(mark), "this alias is inside its own anchor"};
    bytes_ += found->second.bytes;
    aliased_bytes_ += found->second.bytes;
    if (aliased_bytes_ > max_aliased_megabytes << 20) {
      throw YamlError{place_of(mark),
                      fmt::format("aliases expand to more than {} MB", max_aliased_megabytes)};
    }
    attach(*found->second.node);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    start(Node::Kind::list, mark, tag, anchor);
  }
  void OnSequenceEnd() override { finish(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    start(Node::Kind::map, mark, tag, anchor);
  }
  void OnMapEnd() override {
    resolve_keys(*open_.back().node);
    finish();
  }

 private:
  struct Open {
    Node* node = nullptr;
    YAML::anchor_t anchor = YAML::NullAnchor;
    size_t bytes_before = 0;
    const Node* key = nullptr;  ///< Of a map: the key that waits for its value.
  };
  struct Anchor {
    const Node* node = nullptr;
    size_t bytes = 0;
  };

  std::string_view text_at(const YAML::Mark& mark) const {
    return text_.substr(std::min(static_cast<size_t>(mark.pos), text_.size()));
  }

  /// The parser reports these words and a missing value alike.
  std::string_view null_word_at(const YAML::Mark& mark) const {
    const std::string_view rest = text_at(mark);
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\n,]}:"));
    if (word != "null" && word != "Null" && word != "NULL" && word != "~") return {};
    const bool is_key = rest.substr(word.size()).starts_with(':');
    const bool wants_value = !open_.empty() && open_.back().key != nullptr;
    return is_key && wants_value ? std::string_view() : word;
  }

  Node& start(Node::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    const Place place = place_of(mark);
    if (finished_) throw YamlError{place, "a manifest is one YAML document, and this starts a second"};
    if ((tag != "?" && tag != "!") || (kind == Node::Kind::text && text_at(mark).starts_with('!'))) {
      throw YamlError{place, "YAML reads a leading '!' as a tag; put the text in quotes"};
    }
    if (open_.size() == max_nesting) {
      throw YamlError{place, fmt::format("a manifest may nest {} levels", max_nesting)};
    }
    nodes_.push_back({.kind = kind, .place = place});
    open_.push_back({&nodes_.back(), anchor, bytes_});
    bytes_ += sizeof(Node);
    return nodes_.back();
  }

  void finish() {
    const Open done = open_.back();
    open_.pop_back();
    if (done.anchor != YAML::NullAnchor) anchors_[done.anchor] = {done.node, bytes_ - done.bytes_before};
    attach(*done.node);
  }

  void attach(const Node& node) {
    if (open_.empty()) return;
    Open& parent = open_.back();
    if (parent.node->kind == Node::Kind::list) return parent.node->items.push_back(&node);
    if (parent.key) return parent.node->fields.push_back({std::exchange(parent.key, nullptr), &node});
    if (node.kind != Node::Kind::text) throw YamlError{node.place, "expected a name before ':'"};
    parent.key = &node;
  }

  /// Refuses duplicates, and puts the fields that "<<" brings in its place unless the map has its own.
  static void resolve_keys(Node& map) {
    std::unordered_map<std::string_view, uint32_t> lines;
    for (const auto& [key, value] : map.fields) {
      const auto [first, is_new] = lines.emplace(key->text, key->place.line);
      if (is_new) continue;
      throw YamlError{key->place, fmt::format("{} was already given on line {}; keep one", quote(key->text),
                                              first->second)};
    }
    if (!lines.contains("<<")) return;
    for (const Field& field : std::exchange(map.fields, {})) {
      if (field.key->text != "<<") {
        map.fields.push_back(field);
        continue;
      }
      const bool several = field.value->kind == Node::Kind::list;
      for (const Node* merged : several ? field.value->items : std::vector{field.value}) {
        if (merged->kind != Node::Kind::map) throw YamlError{field.key->place, "'<<' merges only maps"};
        std::ranges::copy_if(merged->fields, std::back_inserter(map.fields),
                             [&](const Field& each) { return lines.emplace(each.key->text, 0).second; });
      }
    }
  }

  std::string_view text_;
  std::deque<Node> nodes_;
  std::vector<Open> open_;
  std::unordered_map<YAML::anchor_t, Anchor> anchors_;
  size_t bytes_ = 0;
  size_t aliased_bytes_ = 0;
  bool finished_ = false;
};

/// The parser's own words for these mistakes, such as "illegal map value", do not help.
YamlError explain(const YAML::Exception& error, std::string_view text) {
  const Place place = place_of(error.mark);
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::string_view line = place.line - 1 < lines.size() ? lines[place.line - 1] : "";
  std::string_view hint;
  if (error.msg == YAML::ErrorMsg::MAP_VALUE || error.msg == YAML::ErrorMsg::END_OF_MAP) {
    hint = "; check the indentation, and put text that holds ': ' in quotes";
  }
  if (line.find_first_of("!*&|") != line.npos) hint = "; put a rule or a glob in quotes";
  if (line.contains("output: {")) hint = "; put the pattern in quotes";
  if (line.starts_with("```")) hint = "; remove the Markdown code fence";
  if (error.msg.starts_with(YAML::ErrorMsg::INVALID_ESCAPE)) hint = "; write paths with '/'";
  return {place, fmt::format("not valid YAML: {}{}", error.msg, hint)};
}

/// YAML allows a lone CR to end a line, and tabs before a comment; the parser knows neither. No column moves.
std::string with_plain_blanks(std::string_view original) {
  std::string text = with_lf_line_ends(original);
  for (const std::string_view line : split(text, '\n')) {
    const size_t content = std::min(line.find_first_not_of(" \t"), line.size());
    if (content == line.size() || line[content] == '#') {
      std::fill_n(text.begin() + (line.data() - text.data()), content, ' ');
    }
  }
  return text;
}

/// yaml-cpp silently reads tabs and no-break spaces as indentation in some places and as text in others.
std::optional<YamlError> find_bad_whitespace(std::string_view text) {
  const bool is_json = text.starts_with('{');  // There a tab means nothing.
  uint32_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (const size_t tab = line.find('\t'); !is_json && tab < line.find_first_not_of(" \t")) {
      return YamlError{{number, static_cast<uint32_t>(tab + 1)},
                       "YAML cannot be indented with tabs; use spaces"};
    }
    if (const size_t space = line.find("\xC2\xA0"); space < line.find('#')) {
      return YamlError{{number, static_cast<uint32_t>(space + 1)},
                       "this is a no-break space, as in text from a web page; use a plain one"};
    }
  }
  return std::nullopt;
}

std::expected<std::deque<Node>, YamlError> build_tree(std::string_view text) {
  if (text.contains('\0')) {
    return std::unexpected(YamlError{{1, 1}, "the file holds zero bytes, as UTF-16 does; save it as UTF-8"});
  }
  text = without_bom(text);
  const std::string plain = with_plain_blanks(text);
  if (const std::optional<YamlError> error = find_bad_whitespace(plain)) return std::unexpected(*error);
  TreeBuilder builder(plain);
  std::istringstream stream(plain);
  try {
    YAML::Parser parser(stream);
    if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    return std::unexpected(explain(error, plain));
  } catch (const YamlError& error) {
    return std::unexpected(error);
  }
  return builder.take_nodes();
}

}  // namespace

const Node* Node::find(std::string_view key) const {
  const auto found = std::ranges::find_if(fields, [&](const Field& field) { return field.key->text == key; });
  return found == fields.end() ? nullptr : found->value;
}

std::expected<std::deque<Node>, YamlError> parse_yaml(std::string_view text, uint32_t file) {
  std::expected<std::deque<Node>, YamlError> nodes = build_tree(text);
  if (nodes) {
    for (Node& each : *nodes) each.place.file = file;
  } else {
    nodes.error().place.file = file;
  }
  return nodes;
}

std::string yaml_scalar(const std::string& text) {
  YAML::Emitter emitter;
  // The emitter does not know that the scalar may stand in a flow list or map.
  if (text.find_first_of(",[]{}") != text.npos) emitter << YAML::DoubleQuoted;
  emitter << text;
  return emitter.c_str();
}

}  // namespace baker::config
