"""The live page in a real browser, against a real daemon. Usage: page_test.py BAKER [Page.test_NAME...]"""

import json
import re
import signal
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection

from browser import BACKSPACE, ENTER
from page_case import BLIT, CELL, LIGHT, MANIFEST, MESH, MESH_SOURCE, PageCase
from served_case import TOKEN, main_with_browser

CACHE_TOKEN = "0123456789abcdef" * 2


class Page(PageCase):
    def await_quiet(self) -> None:
        """Until the page lets a second pass without a request."""

        def requests_in_a_second() -> object:
            self.browser.evaluate("performance.clearResourceTimings()")
            time.sleep(1)
            return self.browser.evaluate("return performance.getEntriesByType('resource').length")

        self.eventually(requests_in_a_second, 0)

    def get(self, target: str) -> bytes:
        with closing(HTTPConnection(self.url.removeprefix("http://"))) as client:
            client.request("GET", target, headers={"Authorization": f"Bearer {TOKEN}"})
            answer = client.getresponse()
            self.assertEqual(answer.status, 200)
            return answer.read()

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
        groups = {"LIT": [(0, 4), (1, 3, 5)], "QUALITY": [(0, 1), (3,), (4, 5)]}
        rows = [group for axis in self.browser.texts("#axes .axis") for group in groups[axis]]
        self.assertEqual(len(rows), 5)
        means = [int(sum(size[index] for index in row) / len(row) + 0.5) for row in rows]
        self.expect("#axes td:nth-child(2)", *(f"{mean} B" for mean in means))
        self.assertRegex(self.browser.texts("#tooltip p")[0], rf"^{size[3]} B · [\d.]+ m?s CPU$")

        self.browser.type("#filter", "BLIT")
        self.expect(".shader button", "post/50% #1 &amp; blit")
        self.browser.click(".shader:last-child button")
        self.expect("#axes h2", "post/50% #1 &amp; blit")

    def test_a_filter_that_matches_nothing_says_so(self) -> None:
        self.open_baked()
        self.expect("#no-shaders", "")
        self.browser.type("#filter", "<b>mash")
        self.expect(".shader, #no-shaders", "No shader has “<b>mash” in its name.")
        self.browser.type("#filter", BACKSPACE * 7)
        self.expect("#no-shaders, .shader button", "", "mesh.frag", "post/50% #1 &amp; blit")

    def test_axes_are_ranked_by_cost_and_a_shared_compile_counts_once(self) -> None:
        # HEAVY multiplies the code by hundreds, so that no noise in the times can change the order.
        self.save(
            "light.glsl", "#if HEAVY\n" + "colour = sin(colour) * given + colour.yzwx;\n" * 500 + "#endif\n"
        )
        axes = {"UNUSED": "bool", "QUALITY": [1, 2], "HEAVY": "bool"}
        shader = {"defines": {"LIT": 1}, "permutations": axes}
        self.save("baker.yaml", json.dumps({"version": 1, "shaders": {"mesh.frag": shader}}))
        for hit_rate in [("0%", "0 of 4"), ("100%", "4 of 4")]:
            self.serve()
            self.open()
            self.expect(".counts", "8 baked")
            self.expect("#hit-rate, #look-ups", *hit_rate)
            self.expect("#axes .axis", "HEAVY", "QUALITY", "UNUSED")
            costs = [text.split(",")[0] for text in self.browser.texts("#axes .cost")]
            self.assertEqual(costs, ["adds 2 compiles", "adds 2 compiles", "adds no compile"])

            permutations = json.loads(self.get("/v1/permutations/mesh.frag"))["permutations"]
            seconds = sum(each["seconds"] for each in permutations[::2])
            (totals,) = self.browser.texts("#axes .totals")
            shown = re.search(r"4 unique compiles · ([\d.]+) (m?s) CPU$", totals)
            assert shown, totals
            self.assertAlmostEqual(
                float(shown[1]) / (1000 if shown[2] == "ms" else 1), seconds, delta=seconds / 10
            )
            self.stop()

    def test_failures_lower_the_hit_rate(self) -> None:
        subprocess.run(
            [self.baker, "bake", "--cache", "cache/cache.db", "-o", "out"], cwd=self.folder, check=True
        )
        self.open_baked()
        self.expect("#hit-rate, #look-ups", "100%", "6 of 6")
        self.save("mesh.frag", MESH_SOURCE.replace("given * QUALITY", "typo"))
        self.expect("#failed, #hit-rate, #look-ups", "5 failed", "54%", "6 of 11")

    def test_many_warnings_are_folded_and_errors_are_not(self) -> None:
        def warnings(count: int) -> str:
            return "".join(f"#extension GL_made_up_{number} : enable\n" for number in range(count))

        self.open_baked()
        self.save("blit.frag", BLIT.replace("\n", "\n" + warnings(3), 1))
        self.expect("article.problem b", *["warning"] * 3)
        self.expect("summary")

        self.save("blit.frag", BLIT.replace("\n", "\n" + warnings(30), 1))
        self.save("light.glsl", "#error stop\n")
        self.expect("article.problem b, summary", "error", "30 warnings")
        self.browser.click("summary")
        self.expect("article.problem b", "error", *["warning"] * 30)
        self.save("light.glsl", LIGHT)
        self.expect("article.problem b", *["warning"] * 30)
        self.assertEqual(self.browser.evaluate("return document.activeElement.localName"), "summary")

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
        self.expect(
            ".problem :is(.place, .source, mark)", "baker.yaml:9:1", '"<img src=x>": 1', '"<img src=x>"'
        )
        self.expect(f"{MESH} .counts", "5 baked")

        self.save("baker.yaml", MANIFEST.replace("[0, 1, 2]", "[0, 1, 2, 3]") + "  new: blit.frag\n")
        self.expect("#problems > *")
        self.expect(".shader .counts", "7 baked", "1 baked", "1 baked")

    def test_pausing(self) -> None:
        self.open_baked()
        self.save("light.glsl", "#error stop\n")
        self.expect("#failed, #state", "Idle", "3 failed")
        self.browser.click("#pause")
        self.expect("#state, #pause, #done, .tag", "Paused", "Resume", "0 waiting")

        self.save("light.glsl", LIGHT * 2)
        self.expect_cells(*["outdated"] * 5)
        self.expect(
            "#done, #modes, #failed", "5 waiting", "5 outdated results", "3 failed before the last change"
        )
        self.expect(".problem .tag, .counts", "outdated", "5 outdated", "1 baked")
        self.expect("#axes .caution", "The figures of 5 permutations are outdated.")
        self.browser.hover(f"{MESH} canvas", CELL + 5, 5)
        self.expect("#tooltip :is(b, p:first-of-type)", "#1 outdated", "failed before the last change")

        self.save("baker.yaml", MANIFEST + "  new: blit.frag\n")
        self.expect("#done, .counts", "7 waiting", "5 outdated", "1 outdated", "1 waiting")

        self.browser.click("#pause")
        self.expect_cells(*["baked"] * 5)
        self.expect("#state, #pause, .problem, #axes .caution", "Idle", "Pause")

    def test_a_403_is_a_refusal(self) -> None:
        self.save("tokens", f"north read {CACHE_TOKEN}\n")
        self.serve("--tokens", "tokens")
        self.open(CACHE_TOKEN)
        reason = "this token is only for the shared cache (status 403)."
        self.expect("#state, #notices p", "Refused", f"The daemon refuses this page: {reason}")

        self.browser.type("#token", TOKEN + ENTER)
        self.expect("#state, #notices p, #sign-in", "Idle")

        # Only the click is refused, as when a proxy changes the Host of a request that has an Origin.
        script = """const [send, headers] = [fetch, {Authorization: `Bearer ${arguments[0]}`}];
                    fetch = (path, how) => send(path, how.method === "POST" ? {...how, headers} : how)"""
        self.browser.evaluate(script, CACHE_TOKEN)
        self.browser.click("#pause")
        self.expect("#state, #notices p", "Idle", f"The daemon refused the request to pause: {reason}")

    def test_a_click_that_gets_no_answer_says_so(self) -> None:
        self.open_baked()
        self.await_quiet()
        self.daemon.send_signal(signal.SIGSTOP)
        self.addCleanup(self.daemon.send_signal, signal.SIGCONT)
        self.browser.click("#pause")
        self.expect("#notices p", "The daemon has not yet answered the request to pause.")
        self.daemon.send_signal(signal.SIGCONT)
        self.expect("#state, #notices p", "Paused")

        self.daemon.send_signal(signal.SIGSTOP)
        self.browser.click("#pause")
        self.daemon.kill()
        self.expect("#click-failed", "The request to resume got no answer.")

    def test_a_huge_space_on_demand(self) -> None:
        axes = [f"A{number}" for number in range(60)]
        shader = {"permutations": dict.fromkeys(axes, "bool")}
        self.save("baker.yaml", json.dumps({"version": 1, "shaders": {"blit.frag": shader}}))
        self.serve("--on-demand")
        self.open()
        self.expect("#modes, .counts", "on demand", "none baked yet")

        self.get("/v1/shaders/blit.frag?A0=1&A59=1")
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
        self.expect("#gone", "The daemon does not answer. This page will catch up when it is back.")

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
