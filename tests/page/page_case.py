"""The base of the live page's tests: a small project, and ways to read the page."""

from urllib.parse import quote

from served_case import TOKEN, ServedCase

CELL = 16  # Pixels from one cell of a small grid to the next.
MESH = ".shader:first-child"

MANIFEST = """version: 1
shaders:
  mesh.frag:
    permutations:
      LIT: bool
      QUALITY: [0, 1, 2]
    exclude: ["!LIT && QUALITY == 1"]
  "post/50% #1 &amp; blit": blit.frag
"""
MESH_SOURCE = """#version 450
#extension GL_GOOGLE_include_directive : require
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 colour;
void main() {
  colour = given * QUALITY;
#if LIT
#include "light.glsl"
#endif
}
"""
LIGHT = "colour += sin(given) * cos(given.yzwx);\n"
BLIT = "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(1); }\n"

# The state whose colour each of the first cells has, read from the canvas.
READ_CELLS = """
const [selector, count, pitch] = arguments;
const context = document.querySelector(selector)?.getContext("2d");
const pixel = (from, x) => from.getImageData(x + 1, 1, 1, 1).data.join();
const states = new Map([...document.querySelectorAll("#legend li")].map(
    (item) => [pixel(item.firstChild.getContext("2d"), 0), item.textContent]));
return Array.from({length: count}, (_, at) => context && states.get(pixel(context, at * pitch)));
"""


class PageCase(ServedCase):
    def setUp(self) -> None:
        super().setUp()
        self.save("baker.yaml", MANIFEST)
        self.save("mesh.frag", MESH_SOURCE)
        self.save("light.glsl", LIGHT)
        self.save("blit.frag", BLIT)

    def open(self, token: str = TOKEN) -> None:
        self.browser.open(f"{self.url}/#token={quote(token, safe='')}")

    def open_baked(self, *flags: str) -> None:
        self.serve(*flags)
        self.open()
        self.expect(f"{MESH} .counts", "5 baked")
        self.expect("#state", "Idle")

    def expect_cells(self, *states: str) -> None:
        """The cell after the last must be empty."""
        self.eventually(
            lambda: self.browser.evaluate(READ_CELLS, f"{MESH} canvas", len(states) + 1, CELL),
            [*states, None],
        )
