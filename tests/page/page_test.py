"""The live page in a real browser, against a real daemon. Usage: page_test.py BAKER [Page.test_NAME...]"""

import json
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote

from served_case import TOKEN, ServedCase, main_with_browser

ENTER = "\ue007"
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


class Page(ServedCase):
    def setUp(self) -> None:
        super().setUp()
        self.save("baker.yaml", MANIFEST)
        self.save("mesh.frag", MESH_SOURCE)
        self.save("light.glsl", LIGHT)
        self.save("blit.frag", BLIT)

    def open_baked(self) -> None:
        self.serve()
        self.browser.open(f"{self.url}/#token={quote(TOKEN, safe='')}")
        self.expect(f"{MESH} .counts", "5 baked")
        self.expect("#state", "Idle")

    def expect_cells(self, *states: str) -> None:
        """The cell after the last must be empty."""
        self.eventually(
            lambda: self.browser.evaluate(READ_CELLS, f"{MESH} canvas", len(states) + 1, CELL),
            [*states, None],
        )

    def await_quiet(self) -> None:
        """Until the page lets a second pass without a request."""

        def requests_in_a_second() -> object:
            self.browser.evaluate("performance.clearResourceTimings()")
            time.sleep(1)
            return self.browser.evaluate("return performance.getEntriesByType('resource').length")

        self.eventually(requests_in_a_second, 0)

    def test_signing_in(self) -> None:
        self.serve()
        self.browser.open(self.url)
        self.expect("#sign-in button", "Sign in")
        self.expect("main, #refused")

        self.browser.type("#token", "wrong" + ENTER)
        self.expect("#refused", "The daemon refused that token.")
        self.expect("main")

        self.browser.type("#token", TOKEN + ENTER)
        self.expect("#permutations", "6")
        self.expect("#sign-in")

    def test_a_token_leaves_the_address_and_outlasts_a_reload(self) -> None:
        self.open_baked()
        self.assertEqual(self.browser.evaluate("return location.href"), f"{self.url}/")
        self.browser.command("/refresh")
        self.expect(f"{MESH} .counts", "5 baked")

    def test_grids_and_costs(self) -> None:
        self.open_baked()
        self.expect(".shader .title", "mesh.frag5 baked", "post/50% #1 &amp; blit1 baked")
        self.expect_cells(*["baked"] * 5)

        # Index 2 is excluded, so it has no cell.
        self.browser.hover(f"{MESH} canvas", 2 * CELL + 5, 5)
        self.expect("#tooltip :is(b, dt, dd)", "#3 baked", "LIT", "1", "QUALITY", "1")

        subprocess.run([self.baker, "bake", "--no-cache", "-o", "out"], cwd=self.folder, check=True)
        size = {int(path.stem): path.stat().st_size for path in self.folder.glob("out/mesh.frag/*.spv")}
        groups = [(0, 4), (1, 3, 5), (0, 1), (3,), (4, 5)]
        means = [round(sum(size[index] for index in group) / len(group)) for group in groups]
        self.expect("#axes td:nth-child(2)", *(f"{mean} B" for mean in means))
        self.assertRegex(self.browser.texts("#tooltip p")[0], rf"^{size[3]} B · [\d.]+ m?s$")

        self.browser.type("#filter", "BLIT")
        self.expect(".shader button", "post/50% #1 &amp; blit")
        self.browser.click(".shader:last-child button")
        self.expect("#axes h2", "post/50% #1 &amp; blit")

    def test_an_error_shows_as_text_and_goes_when_it_is_mended(self) -> None:
        self.open_baked()
        image = "<img src=x onerror=document.title=1>"
        line = f"#error </script><script>document.title = 1</script>{image}"
        self.save(f"{image}.glsl", f"\n{line}\n")
        self.save("light.glsl", f'#include "{image}.glsl"\n')
        self.expect(".problem .source", line)
        self.assertTrue(self.browser.texts(".problem .place")[0].startswith(f"{image}.glsl:2"))
        self.assertIn("script", self.browser.texts(".problem .message")[0])
        self.expect(".problem mark", "#error")
        self.expect(".problem .include .place", "light.glsl:1:10", "mesh.frag:8:10")
        self.expect(".problem li", "in 3 of 5 permutations of mesh.frag, all with LIT=1")
        self.expect("#failed", "3 failed")
        self.expect_cells("baked", "failed", "failed", "baked", "failed")
        self.assertEqual(
            self.browser.evaluate("return [document.images.length, document.scripts.length]"), [0, 1]
        )

        self.save("light.glsl", "#define GAIN typo\n/* é光 */ colour *= GAIN;\n")
        self.expect(".problem mark", "GAIN", "typo")
        self.expect(".problem .remark .message", "expanded from macro 'GAIN'")

        self.save("light.glsl", LIGHT)
        self.expect(".problem")
        self.expect_cells(*["baked"] * 5)

    def test_the_manifest_is_followed(self) -> None:
        self.open_baked()
        self.save("baker.yaml", MANIFEST + '"<img src=x>": 1\n')
        self.expect("#problems .notice", "The manifest has an error. The last good one stays in force.")
        self.assertIn("<img src=x>", self.browser.texts(".problem .message")[0])
        self.expect(f"{MESH} .counts", "5 baked")

        self.save("baker.yaml", MANIFEST.replace("[0, 1, 2]", "[0, 1, 2, 3]") + "  new: blit.frag\n")
        self.expect("#problems > *")
        self.expect(".shader .counts", "7 baked", "1 baked", "1 baked")

    def test_pausing(self) -> None:
        self.open_baked()
        self.browser.click("#pause")
        self.expect("#state, #pause", "Paused", "Resume")
        self.save("light.glsl", LIGHT * 2)
        self.expect_cells(*["waiting"] * 5)

        self.browser.click("#pause")
        self.expect_cells(*["baked"] * 5)
        self.expect("#state, #pause", "Idle", "Pause")

    def test_a_huge_space_on_demand(self) -> None:
        axes = [f"A{number}" for number in range(60)]
        shader = {"permutations": dict.fromkeys(axes, "bool")}
        self.save("baker.yaml", json.dumps({"version": 1, "shaders": {"blit.frag": shader}}))
        self.serve("--on-demand")
        self.browser.open(f"{self.url}/#token={quote(TOKEN, safe='')}")
        self.expect("#modes, .counts", "on demand", "none baked yet")

        with closing(HTTPConnection(self.url.removeprefix("http://"))) as client:
            target = "/v1/shaders/blit.frag?A0=1&A59=1"
            client.request("GET", target, headers={"Authorization": f"Bearer {TOKEN}"})
            self.assertEqual(client.getresponse().status, 200)
        self.browser.evaluate("dispatchEvent(new Event('focus'))")
        self.expect(".counts", "1 baked")
        self.browser.hover(".shader canvas", 5, 5)
        self.expect("#tooltip :is(b, dd)", f"#{2**59 + 1} baked", "1", *"0" * 58, "1")

    def test_a_restart(self) -> None:
        self.open_baked()
        self.expect("#hit-rate", "0%")
        address = self.url.removeprefix("http://")
        self.stop()
        self.expect("#state, #pause", "Not connected")

        self.serve("--listen", address)
        self.expect("#state, #gone", "Idle")
        self.expect("#hit-rate, #compiled", "0", "100%")

        self.stop()
        self.serve("--listen", address, token="another")
        self.expect("#refused", "The daemon refused that token.")

    def test_only_shaders_in_view_are_fetched_and_an_idle_page_asks_for_nothing(self) -> None:
        self.save("baker.yaml", MANIFEST + "".join(f"  copy{n:03}: blit.frag\n" for n in range(300)))
        self.open_baked()

        self.await_quiet()
        self.assertEqual(self.browser.texts(".shader:last-child .counts"), [""])
        self.browser.evaluate("scrollTo(0, document.body.scrollHeight)")
        self.expect(".shader:last-child .counts", "1 baked")

    def test_each_backend_has_its_own_grids_and_is_named_in_problems(self) -> None:
        backends = """backends:
  vulkan: {format: spirv}
  webgl: {format: essl, only: LIT, skip: blit.frag}
"""
        self.save("baker.yaml", MANIFEST + backends)
        self.open_baked()
        self.expect("#backend", "vulkan (spirv)webgl (essl)")
        self.expect(".shader .counts", "5 baked", "1 baked")
        self.browser.click("#backend option[value=webgl]")
        self.expect(".shader .counts", "3 baked")

        self.save("light.glsl", "colour.x += bitCount(uint(given.x));\n")
        self.expect(".shader .counts", "3 failed")
        self.eventually(lambda: "mesh.frag, for webgl" in "".join(self.browser.texts("#problems")), True)


if __name__ == "__main__":
    main_with_browser()
