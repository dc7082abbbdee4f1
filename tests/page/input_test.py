"""The page by keyboard, by touch and in a narrow window. Usage: input_test.py BAKER [Input.test_NAME...]"""

import json

from browser import CONTROL, DOWN, END, ENTER, ESCAPE, HOME, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, TAB, UP
from page_case import MANIFEST, MESH, PageCase
from served_case import main_with_browser

TOUCH_CELL = 24  # Pixels from one cell to the next on a touch screen.
PHONE = (360, 640)

# The name of what has the focus and, in a grid, the name of its active cell without the figures.
READ_FOCUS = """
const focused = document.activeElement;
const cell = document.getElementById(focused.getAttribute("aria-activedescendant"));
const name = focused.ariaLabel ?? focused.textContent;
return cell ? [name, cell.ariaLabel.replace(/, [^,]*CPU$/, "")] : [name];
"""


class Input(PageCase):
    def expect_focus(self, *names: str) -> None:
        self.eventually(lambda: self.browser.evaluate(READ_FOCUS), list(names))

    def attributes(self, selector: str, *names: str) -> list[str]:
        script = "return arguments[1].map((name) => document.querySelector(arguments[0]).getAttribute(name))"
        return list(self.browser.evaluate(script, selector, names))

    def is_in_window(self, selector: str) -> bool:
        box = self.browser.box(selector)
        width, height = self.browser.evaluate("return [visualViewport.width, visualViewport.height]")
        return bool(0 <= box["left"] < box["right"] <= width and 0 <= box["top"] < box["bottom"] <= height)

    def open_switches(self, names: list[str]) -> None:
        """With one shader that has these bool axes."""
        shader = {"permutations": dict.fromkeys(names, "bool")}
        self.save("baker.yaml", json.dumps({"version": 1, "shaders": {"blit.frag": shader}}))
        self.serve()
        self.open()
        self.expect(".counts", f"{2 ** len(names):,} baked")
        self.expect("#state", "Idle")

    def tab_to_first_grid(self) -> None:
        self.browser.click("#filter")
        self.browser.press(TAB)
        self.browser.press(TAB)

    def test_the_keyboard_reads_values_and_chooses_a_shader(self) -> None:
        self.open_baked()
        self.tab_to_first_grid()
        self.expect("#tooltip :is(b, dd)", "#0 baked", "0", "0")
        self.browser.press(RIGHT)
        self.browser.press(RIGHT)
        self.expect("#tooltip :is(b, dd)", "#3 baked", "1", "1")
        self.expect_focus("Permutations of mesh.frag", "#3 baked, LIT = 1, QUALITY = 1")
        self.assertEqual(self.browser.accessible(f"{MESH} .grid"), ("grid", "Permutations of mesh.frag"))
        self.assertEqual(self.browser.accessible(f"{MESH} .cursor")[0], "gridcell")
        self.assertEqual(self.attributes(f"{MESH} .grid", "aria-rowcount", "aria-colcount"), ["1", "5"])
        self.assertEqual(self.attributes(f"{MESH} .cursor", "aria-colindex", "aria-selected"), ["3", "true"])

        self.save("light.glsl", "#error stop\n")
        self.expect("#tooltip b", "#3 failed")
        self.expect_focus("Permutations of mesh.frag", "#3 failed, LIT = 1, QUALITY = 1")
        self.browser.press(ESCAPE)
        self.expect("#tooltip")

        self.expect(".shader [aria-pressed=true]", "mesh.frag")
        self.browser.press(TAB)
        self.browser.press(ENTER)
        self.expect(".shader [aria-pressed=true], #axes h2", *["post/50% #1 &amp; blit"] * 2)

    def test_the_keys_of_a_grid_with_many_rows(self) -> None:
        self.open_switches([f"A{number}" for number in range(10)])
        rows, columns = map(int, self.attributes(".grid", "aria-rowcount", "aria-colcount"))
        self.assertGreater(rows, 12)
        self.tab_to_first_grid()
        for keys, index in [
            ((LEFT,), 0),
            ((UP,), 0),
            ((DOWN,), columns),
            ((LEFT,), columns - 1),
            ((PAGE_DOWN,), 11 * columns - 1),
            ((HOME,), 10 * columns),
            ((UP,), 9 * columns),
            ((PAGE_UP,), 0),
            ((END,), columns - 1),
            ((CONTROL, END), 1023),
            ((RIGHT,), 1023),
            ((DOWN,), 1023),
            ((CONTROL, HOME), 0),
        ]:
            self.browser.press(*keys)
            self.expect("#tooltip b", f"#{index} baked")
            self.assertEqual(self.attributes("[role=row]", "aria-rowindex"), [str(index // columns + 1)])

    def test_a_save_of_the_manifest_keeps_the_focus(self) -> None:
        self.open_baked()
        self.tab_to_first_grid()
        self.browser.press(END)
        self.expect_focus("Permutations of mesh.frag", "#5 baked, LIT = 1, QUALITY = 2")

        # A new first axis renumbers the permutations, and the selection keeps its values.
        with_axis = MANIFEST.replace("      LIT:", "      NEW: bool\n      LIT:")
        self.save("baker.yaml", with_axis)
        selected = ("Permutations of mesh.frag", "#10 baked, NEW = 0, LIT = 1, QUALITY = 2")
        self.expect_focus(*selected)
        self.expect("#tooltip b", "#10 baked")

        self.browser.press(TAB)
        *mesh, blit = with_axis.splitlines(keepends=True)
        self.save("baker.yaml", "".join([*mesh[:2], blit, *mesh[2:]]))
        self.expect(".shader button", "post/50% #1 &amp; blit", "mesh.frag")
        self.expect_focus("post/50% #1 &amp; blit")

        self.save("baker.yaml", "".join(mesh))
        self.expect_focus("mesh.frag")
        self.browser.press(TAB)
        self.expect_focus(*selected)

    def test_a_tap_reads_values_and_a_drag_moves_along_the_row(self) -> None:
        self.enterContext(self.browser.as_phone(360, 900))
        self.open_baked()
        self.browser.touch(f"{MESH} canvas", (2 * TOUCH_CELL + 10, 10))
        self.expect("#tooltip :is(b, dd)", "#3 baked", "1", "1")
        self.expect_focus("Permutations of mesh.frag", "#3 baked, LIT = 1, QUALITY = 1")

        self.browser.touch(f"{MESH} canvas", (10, 10), (2 * TOUCH_CELL, 10), (4 * TOUCH_CELL + 10, 10))
        self.expect("#tooltip :is(b, dd)", "#5 baked", "1", "2")
        self.browser.touch("h1", (5, 5))
        self.expect("#tooltip")

    def test_a_narrow_window_brings_the_table_into_view(self) -> None:
        self.enterContext(self.browser.as_phone(*PHONE))
        axis = "{source: blit.frag, permutations: {N: [0, 1, 2, 3, 4, 5, 6, 7]}}"
        self.save("baker.yaml", MANIFEST + "".join(f"  copy{number}: {axis}\n" for number in range(40)))
        self.serve()
        self.open()
        self.expect("#permutations", "326")
        card = ".shader:nth-of-type(23)"
        self.eventually(lambda: len(self.browser.texts(card)), 1)
        self.browser.evaluate("document.querySelector(arguments[0]).scrollIntoView(false)", card)
        self.browser.evaluate("scrollBy(0, 30)")
        self.expect(f"{card} .counts", "8 baked")
        self.browser.touch(f"{card} button", (5, 5))
        self.expect("#axes :is(h2, .axis)", "copy20", "N")
        self.eventually(lambda: self.is_in_window("#axes"), True)
        self.assertEqual(self.browser.evaluate("return document.documentElement.scrollWidth"), PHONE[0])

    def test_a_narrow_window_keeps_the_tooltip_inside(self) -> None:
        self.enterContext(self.browser.as_phone(*PHONE))
        self.open_switches(
            [f"AN_AXIS_WITH_A_NAME_THAT_IS_WIDER_THAN_THE_WINDOW_{number}" for number in range(8)]
        )
        self.tab_to_first_grid()
        for keys in [(HOME,), (END,), (PAGE_DOWN,), (CONTROL, END)]:
            self.browser.press(*keys)
            self.eventually(lambda: self.is_in_window("#tooltip") and self.is_in_window(".cursor"), True)
        self.expect("#tooltip b", "#255 baked")


if __name__ == "__main__":
    main_with_browser()
