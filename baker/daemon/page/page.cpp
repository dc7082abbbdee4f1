#include "baker/daemon/page/page.hpp"

namespace baker::daemon {
namespace {

constexpr char document[] = {
#include "baker/daemon/page/document.inc"
};

}  // namespace

std::string page_html(std::string_view nonce) {
  constexpr std::string_view marker = "{{nonce}}";
  std::string html(document, sizeof document);
  for (size_t at = html.find(marker); at != std::string::npos; at = html.find(marker, at + nonce.size())) {
    html.replace(at, marker.size(), nonce);
  }
  return html;
}

}  // namespace baker::daemon
