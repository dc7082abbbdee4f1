"""GLSL ES 300 in Chromium's WebGL 2. Usage: webgl_test.py BAKER [WebGl.test_NAME...]"""

import json
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

from served_case import TOKEN, ServedCase, main_with_browser

ROOT = Path(__file__).resolve().parents[2]

# The page draws in each frame, and its canvas can be read only within that frame.
READ_PIXEL = """
const gl = document.querySelector("canvas").getContext("webgl2");
return new Promise((answer) => requestAnimationFrame(() => {
  const pixel = new Uint8Array(4);
  gl.readPixels(320, 180, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  answer([...pixel]);
}));
"""

# Returns what goes wrong with each pair of a vertex and a fragment shader.
LINK = """
const gl = document.createElement("canvas").getContext("webgl2");
return arguments[0].flatMap((stages) => {
  const program = gl.createProgram();
  const logs = stages.map(({ code }, at) => {
    const shader = gl.createShader(at === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    gl.shaderSource(shader, code);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return gl.getShaderInfoLog(shader);
  });
  gl.linkProgram(program);
  logs.push(gl.getProgramInfoLog(program));
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return [logs.join("")];
  const isFound = ({ kind, name }) =>
    kind === "uniform_block" ? gl.getUniformBlockIndex(program, name) !== gl.INVALID_INDEX
    : kind !== "texture_unit" || gl.getUniformLocation(program, name) !== null;
  const missing = stages.flatMap(({ bindings }) => bindings).filter((each) => !isFound(each));
  return missing.map(({ name }) => `no ${name}`);
});
"""
EXAMPLE_BACKENDS = """
backends:
  webgl:
    format: essl
    skip: "*.comp"
    only: "PRECISION == f32 && !TILED_LIGHTS && !INSTANCED && JOINTS_PER_VERTEX == 0 && !AUTO_EXPOSURE"
"""


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class WebGl(ServedCase):
    needs_webgl = True

    def copy(self, folder):
        shutil.copytree(ROOT / folder, self.folder, dirs_exist_ok=True)

    def serve_files(self):
        files = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=self.folder))
        self.enterContext(files)
        threading.Thread(target=files.serve_forever).start()
        self.addCleanup(files.shutdown)
        return f"http://127.0.0.1:{files.server_port}"

    def bake(self):
        """The permutations of each shader, as the script LINK takes them."""
        command = [self.baker, "bake", "--no-cache", "--backend=webgl", "--reflection", "-o", "out"]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

        def read(name):
            return (self.folder / "out" / name).read_text()

        def stage(each):
            return json.loads(read(each["reflection"]))["native"] | {"code": read(each["file"])}

        shaders = json.loads(read("index.json"))["backends"]["webgl"]["shaders"]
        return {name: list(map(stage, shader["permutations"])) for name, shader in shaders.items()}

    def test_the_page_draws_follows_edits_and_keeps_the_last_good_program(self):
        self.copy("examples/webgl")
        source = (self.folder / "waves.frag").read_text()
        site = self.serve_files()
        self.serve("--allow-origin", site)
        self.browser.open(f"{site}/#{urlencode({'token': TOKEN, 'daemon': self.url})}")
        self.expect("pre", "Edit waves.frag, and save it.")
        self.assertGreater(min(self.browser.evaluate(READ_PIXEL)), 40)

        def save_colour(colour):
            self.save("waves.frag", source.replace("vec4(shade, 1.0)", f"vec4({colour}, 1.0)"))

        save_colour("position.x < 0.5, 0.2, 0.6")
        self.eventually(lambda: self.browser.evaluate(READ_PIXEL), [255, 51, 153, 255])
        save_colour("missing")
        self.eventually(lambda: "waves.frag:15: 'missing'" in self.browser.texts("pre")[0], True)
        self.assertEqual(self.browser.evaluate(READ_PIXEL), [255, 51, 153, 255])
        save_colour("0.0, 1.0, 0.0")
        self.eventually(lambda: self.browser.evaluate(READ_PIXEL), [0, 255, 0, 255])

    def test_the_example_links_and_has_the_names_that_its_reflection_gives(self):
        self.copy("examples")
        self.save("baker.yaml", (self.folder / "baker.yaml").read_text() + EXAMPLE_BACKENDS)
        shaders = self.bake()
        pairs = [
            (shaders["mesh.vert" if name in ("mesh.frag", "shadow.frag") else "fullscreen.vert"][0], each)
            for name, permutations in shaders.items()
            if name.endswith(".frag")
            for each in permutations
        ]
        self.assertGreater(len(pairs), 100)
        self.assertEqual(self.browser.evaluate(LINK, pairs), [])

    def test_each_kind_of_resource_and_varying_links(self):
        self.copy("tests/backends/shaders")
        shaders = self.bake()
        pairs = [(shaders["panel.vert"][0], each) for each in (*shaders["panel.frag"], *shaders["glow.frag"])]
        self.assertEqual(self.browser.evaluate(LINK, pairs), [])


if __name__ == "__main__":
    main_with_browser()
