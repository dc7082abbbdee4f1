"""baker.exe under Wine, beside baker for Linux. Usage: two_systems_test.py BAKER [CLASS[.test_NAME]...]"""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import zipfile
from pathlib import Path

from outcome import main
from studio import BACKENDS, COMPILES, Case, Studio, install_script, wait_until

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BAKER_BUILD"])
WINE = {name: value for name, value in os.environ.items() if name.startswith("WINE")}
TOKEN = "the-token-of-a-writer"
SYSTEM_LIBRARIES = {
    "advapi32",
    "bcrypt",
    "crypt32",
    "kernel32",
    "msvcrt",
    "mswsock",
    "ntdll",
    "user32",
    "ws2_32",
}


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


def as_on_linux(path):
    return (
        Path(WINE["WINEPREFIX"], "dosdevices", path[0].lower() + path[1:]) if path[1] == ":" else Path(path)
    )


class WindowsStudio(Studio):
    """Its checkout has CRLF line endings."""

    def __init__(self, folder):
        files = {"BAKER_CACHE": on_drive_z(folder / "cache.db"), "LC_ALL": "C.UTF-8"}
        super().__init__(folder, ["wine", BUILD / "bin/baker.exe"], WINE | files)
        for name in "baker.yaml", "mesh.frag":
            with_crlf(self.folder / name)


def with_crlf(path):
    path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))


def stand_in(*words):
    return subprocess.run(
        ["wine", BUILD / "bin/stand_in.exe", *words], check=True, stdout=subprocess.PIPE
    ).stdout


class TwoSystems(Case):
    def setUp(self):
        self.linux, self.windows = self.studio(), self.studio(WindowsStudio)

    def have_one_glslang(self):
        versions = [studio.run("--version").stdout.splitlines()[1] for studio in (self.linux, self.windows)]
        return versions[0] == versions[1]

    def serve(self, studio, *flags):
        (studio.folder / "tokens").write_text(f"north write {TOKEN}\n")
        flags = ["serve", "--json", "--tokens", "tokens", *flags]
        daemon = self.run_during_test(studio.start(*flags, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        announced = json.loads(daemon.stdout.readline())
        return json.loads(as_on_linux(announced["address_file"]).read_text())


class SameBytes(TwoSystems):
    def check_out(self, source, manifest=None):
        for studio in self.linux, self.windows:
            shutil.copytree(source, studio.folder / "project")
            if manifest:
                (studio.folder / "project/baker.yaml").write_text(manifest)
        for path in (self.windows.folder / "project").rglob("*"):
            if path.is_file() and b"\0" not in path.read_bytes():
                with_crlf(path)

    def assert_same(self, *flags):
        flags = [
            "-m",
            "project/baker.yaml",
            "--pack",
            "out/all.pack",
            "--compress",
            "--header",
            "out/all.h",
            *flags,
        ]
        ours, theirs = (studio.bake(*flags, "--reflection") for studio in (self.linux, self.windows))
        self.assertEqual(ours["diagnostics"], theirs["diagnostics"])
        ours, theirs = self.linux.outputs(), self.windows.outputs()
        self.assertGreater(len(ours), 10)
        self.assertEqual(
            [name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name)], []
        )

    def test_the_example_from_a_crlf_checkout(self):
        self.check_out(ROOT / "examples")
        self.assert_same()

    def test_every_stage_and_extension(self):
        names = [
            path.relative_to(ROOT / "tests/glsl/shaders")
            for path in (ROOT / "tests/glsl/shaders/run").iterdir()
        ]
        names += ["es.vert", "images.comp", "textures.frag", "meshlets.mesh", "rays.rgen", "precise.tese"]
        entries = "".join(f"  {name}: {name}\n" for name in names)
        profiles = "profiles: {plain: {optimize: none}, lowered: {lower: [all]}}\n"
        self.check_out(
            ROOT / "tests/glsl/shaders", f"version: 1\ntarget: vulkan1.2\n{profiles}shaders:\n{entries}"
        )
        for flags in [], ["--profile", "plain"], ["--profile", "lowered"]:
            self.assert_same(*flags)

    def test_translations_are_equal_and_shared(self):
        source = ROOT / "tests/backends/shaders"
        # HLSL goes through glslang, of which the two builds may have different versions.
        self.check_out(source, re.sub(r"  glow.frag:\n(    .*\n)+", "", (source / "baker.yaml").read_text()))
        self.assert_same()

        for studio in self.linux, self.windows:
            studio.edit("baker.yaml", "shaders:", BACKENDS + "shaders:")
        self.assertEqual(self.linux.bake()["translated"], 2 * COMPILES)
        self.linux.run("cache", "export", "-o", self.windows.folder / "carried")
        self.assertEqual(self.windows.run("cache", "import", "--allow-unsigned", "carried").returncode, 0)
        self.assertEqual(self.windows.bake()["translated"], 0)

    def test_what_glslang_compiles_is_shared_only_between_equal_versions_of_it(self):
        for studio in self.linux, self.windows:
            studio.edit("mesh.frag", "#version 450", "#version 450\n#extension GL_EXT_no_such_thing : enable")
        self.assertEqual(self.linux.bake()["fell_back"], 2 * COMPILES)
        self.linux.run("cache", "export", "-o", self.windows.folder / "carried")
        self.assertEqual(self.windows.run("cache", "import", "--allow-unsigned", "carried").returncode, 0)
        self.assertEqual(self.windows.bake()["compiled"], 0 if self.have_one_glslang() else 2 * COMPILES)
        shutil.rmtree(self.windows.folder / "out")
        self.assertEqual(self.windows.bake()["compiled"], 0)


class Sharing(TwoSystems):
    def directions(self):
        for gain, (sender, receiver) in enumerate([(self.linux, self.windows), (self.windows, self.linux)]):
            for studio in sender, receiver:
                studio.edit("mesh.frag", "* GAIN", f"* {gain + 2} * GAIN")
            yield sender, receiver

    def test_a_signed_export(self):
        for sender, receiver in self.directions():
            self.assert_counts(sender.bake(), compiled=COMPILES)
            self.assertEqual(
                sender.run("cache", "export", "--signing-key", "studio.key", "-o", "carried").returncode, 0
            )
            shutil.move(sender.folder / "carried", receiver.folder / "carried")
            imported = receiver.run("cache", "import", "--trust", sender.key, "carried")
            self.assertEqual(imported.returncode, 0, imported.stderr)
            self.assert_counts(receiver.bake("--trust", sender.key), compiled=0)
            self.assertEqual(receiver.outputs(), sender.outputs())

    def test_a_remote_on_either_system(self):
        for sender, receiver in self.directions():
            url = self.serve(sender, "--on-demand", "--cache", "shared.db")["url"]
            self.assert_counts(sender.publish("--remote", url, BAKER_REMOTE_SECRET=TOKEN), uploaded=COMPILES)
            baked = receiver.bake(
                "--remote", "read-only=" + url, "--trust", sender.key, BAKER_REMOTE_SECRET=TOKEN
            )
            self.assert_counts(baked, compiled=0, remote_hits=COMPILES)
            self.assertEqual(receiver.outputs(), sender.outputs())

    def test_the_client_on_windows_reads_a_pack_from_linux(self):
        pack = self.linux.folder / ("着色器" * 25) / ("é" * 120) / ("x" * 100) / "all.pack"
        self.linux.bake("--pack", pack, "--compress")
        self.assertEqual(
            stand_in("pack", on_drive_z(pack), "mesh.frag"), self.linux.outputs()[Path("mesh.frag/0.spv")]
        )

    def test_https_trusts_the_certificate_store_of_windows(self):
        make = """openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost
            -addext subjectAltName=DNS:localhost -keyout tls.key -out tls.pem"""
        for command in make, "openssl x509 -in tls.pem -outform der -out tls.der":
            subprocess.run(command.split(), cwd=self.windows.folder, check=True, capture_output=True)
        url = self.serve(
            self.windows,
            "--on-demand",
            "--cache",
            "shared.db",
            "--tls-cert",
            "tls.pem",
            "--tls-key",
            "tls.key",
        )["url"]
        flags = ["--remote", url.replace("127.0.0.1", "localhost")]
        self.assert_counts(self.windows.publish(*flags, BAKER_REMOTE_SECRET=TOKEN), warnings=1, uploaded=0)
        certificate = on_drive_z(self.windows.folder / "tls.der")
        stand_in("trust", certificate)
        self.addCleanup(stand_in, "distrust", certificate)
        self.assert_counts(self.windows.publish(*flags, BAKER_REMOTE_SECRET=TOKEN), uploaded=COMPILES)


class Daemons(TwoSystems):
    def test_a_client_follows_the_daemon_of_the_other_system(self):
        for host, guest in (self.linux, self.windows), (self.windows, self.linux):
            address = self.serve(host)
            guest.environment["BAKER_TOKEN"] = address["token"]
            words = ["get", "mesh.frag", "--url", address["url"], "-o", "got.spv", "--watch"]
            self.run_during_test(guest.start(*words, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL))
            for old, new in ("sin", "sin"), ("sin", "cos"):
                host.edit("mesh.frag", old, new)
                host.bake("--no-cache")
                got, right = guest.folder / "got.spv", host.outputs()[Path("mesh.frag/0.spv")]
                wait_until(lambda got=got, right=right: got.exists() and got.read_bytes() == right)

    def test_the_page_is_served_and_a_port_is_not_shared(self):
        address = self.serve(self.windows)
        pages = [
            subprocess.run(
                [
                    "curl",
                    "-sf",
                    "--noproxy",
                    "*",
                    "-H",
                    "Authorization: Bearer " + each["token"],
                    each["url"],
                ],
                capture_output=True,
                check=True,
            ).stdout
            for each in (address, self.serve(self.linux))
        ]
        self.assertEqual(*(re.sub(rb'nonce="[^"]*"', b"", page) for page in pages))
        second = self.windows.run("serve", "--listen", address["url"].removeprefix("http://"))
        self.assertIn("cannot listen on port", second.stderr)


class Console(TwoSystems):
    """Wine gives a program a console when it starts on a terminal."""

    def on_terminal(self, *words, interrupt_after=None):
        process, terminal = pty.fork()
        if process == 0:
            os.chdir(self.windows.folder)
            os.execvpe(
                "wine", ["wine", str(BUILD / "bin/baker.exe"), *words, "--no-cache"], self.windows.environment
            )
        shown = b""
        with open(terminal, "r+b", buffering=0) as screen:
            try:
                while select.select([screen], [], [], 120)[0]:
                    shown += screen.read(4096)
                    if interrupt_after and interrupt_after in shown:
                        screen.write(b"\x03")
                        interrupt_after = None
            except OSError:  # The program has closed the terminal.
                pass
        return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]), shown.decode(errors="replace")

    def test_an_error_has_colour_and_its_own_letters(self):
        self.windows.edit("mesh.frag", "sin(v)", "sin(w) /* größe */")
        status, shown = self.on_terminal("check")
        self.assertEqual(status, 1)
        self.assertRegex(shown, r"31m *error")
        self.assertIn("größe", shown)
        self.assertNotIn("31m", self.windows.run("check").stderr)

    def test_ctrl_c_stops_a_bake_that_shows_its_progress(self):
        self.windows.edit("mesh.frag", "return", "v += sin(v * v.x);\n" * 1000 + "return")
        self.windows.edit("baker.yaml", "[1, 2, 3, 4, 5, 6]", "{int: 400}")
        status, shown = self.on_terminal("bake", "-j1", "-o", "out", interrupt_after=b"Baking")
        self.assertNotEqual(status, 0)
        self.assertIn("interrupted", shown)

    def test_ctrl_c_stops_the_daemon_in_good_order(self):
        status, shown = self.on_terminal("serve", interrupt_after=b"Serving")
        self.assertEqual(status, 0, shown)
        self.assertIn("stopped", shown)


class Package(TwoSystems):
    def test_the_zip_stands_alone_and_serves_the_cmake_function(self):
        folder = self.linux.folder
        subprocess.run(
            ["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder], check=True, capture_output=True
        )
        with zipfile.ZipFile(next(folder.glob("*.zip"))) as archive:
            archive.extractall(folder / "unpacked")
        prefix = next((folder / "unpacked").iterdir())
        self.assertEqual(sorted(os.listdir(prefix / "bin")), ["baker-glslc.exe", "baker.exe"])
        for program in (prefix / "bin").iterdir():
            headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", program], text=True)
            self.assertLessEqual(set(re.findall(r"dll name: (.*)\.dll", headers.lower())), SYSTEM_LIBRARIES)

        install_script(folder / "baker", f'exec wine "{prefix}/bin/baker.exe" "$@" --cache cache.db')
        (folder / "game.c").write_text(
            '#include <baker/pack.h>\n#include "shaders.h"\n'
            "int main(int count, char** words) {\n"
            "  return baker_pack_count(baker_pack_open(words[count - 1], 0));\n}\n"
        )
        (folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.22)\nproject(Game C)\nfind_package(ShaderBaker REQUIRED)\n"
            "shaderbaker_add_shaders(shaders MANIFEST baker.yaml PACK)\n"
            "add_executable(game game.c)\ntarget_link_libraries(game shaders ShaderBaker::client)\n"
        )
        options = [
            f"-DShaderBaker_DIR={prefix}/share/cmake/ShaderBaker",
            f"-DSHADERBAKER_EXECUTABLE={folder}/baker",
        ]
        for words in (
            ["-B", "game", "-G", "Ninja", "--toolchain", ROOT / "cmake/mingw-w64.cmake", *options],
            ["--build", "game"],
        ):
            done = subprocess.run(["cmake", *words], cwd=folder, capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        played = subprocess.run(["wine", "game/game.exe", "game/shaders.baked/shaders.pack"], cwd=folder)
        self.assertEqual(played.returncode, 2 * COMPILES)


if __name__ == "__main__":
    main()
