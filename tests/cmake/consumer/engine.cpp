// Prints the embedded binary of the lit permutation.
#include <baker/client.hpp>
#include <cstdio>

#include "shaders.hpp"

int main() {
  shaders::Tint key;
  key.lit = true;
  const auto pack = baker::client::Pack::from_memory(shaders_pack, shaders_pack_size);
  const auto shader = pack.value.shader(key);
  return shader && std::fwrite(shader.value->code, shader.value->code_size, 1, stdout) == 1 ? 0 : 1;
}
