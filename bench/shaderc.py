"""libshaderc's C interface. ctypes lets go of the interpreter's lock in a call, so threads use every core."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from workload import Failure, Job

STAGES = {"vert": 0, "frag": 1, "comp": 2, "geom": 3, "tesc": 4, "tese": 5, "rgen": 14, "rahit": 15,
          "rchit": 16, "rmiss": 17, "rint": 18, "rcall": 19, "task": 26, "mesh": 27}  # fmt: skip
STAGES |= {"vertex": 0, "fragment": 1, "compute": 2, "geometry": 3, "tesscontrol": 4, "tesseval": 5}
OPTIMIZE_FOR_PERFORMANCE = 2
INCLUDE_RELATIVE = 0


class Include(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("name_size", c_size_t), ("text", c_char_p), ("text_size", c_size_t),
                ("user", c_void_p)]  # fmt: skip


Resolver = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_char_p, c_int, c_char_p, c_size_t)
Releaser = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)
SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "compiler_initialize": (c_void_p, []),
    "compile_options_initialize": (c_void_p, []),
    "compile_options_release": (None, [c_void_p]),
    "compile_options_set_optimization_level": (None, [c_void_p, c_int]),
    "compile_options_set_target_env": (None, [c_void_p, c_int, c_uint32]),
    "compile_options_set_auto_bind_uniforms": (None, [c_void_p, c_bool]),
    "compile_options_set_auto_map_locations": (None, [c_void_p, c_bool]),
    "compile_options_add_macro_definition": (None, [c_void_p, c_char_p, c_size_t, c_char_p, c_size_t]),
    "compile_options_set_include_callbacks": (None, [c_void_p, Resolver, Releaser, c_void_p]),
    "compile_into_spv": (
        c_void_p,
        [c_void_p, POINTER(ctypes.c_char), c_size_t, c_int, c_char_p, c_char_p, c_void_p],
    ),
    "result_get_compilation_status": (c_int, [c_void_p]),
    "result_get_error_message": (c_char_p, [c_void_p]),
    "result_release": (None, [c_void_p]),
}


class Shaderc:
    def __init__(self, library: Path) -> None:
        self.library = ctypes.CDLL(str(library))
        for name, (result, arguments) in SIGNATURES.items():
            function = self.library[f"shaderc_{name}"]
            function.restype, function.argtypes = result, arguments
            setattr(self.library, name, function)
        self.compiler = self.library.compiler_initialize()
        self.includes: dict[tuple[object, ...], Include] = {}

    def include(self, folders: tuple[str, ...], wanted: bytes, kind: int, includer: bytes) -> int:
        """Each file is read once and kept, so that Python's share of the time is next to none."""
        key = (folders, wanted, kind, includer)
        if key not in self.includes:
            beside = [Path(includer.decode()).parent] if kind == INCLUDE_RELATIVE else []
            paths = (folder / wanted.decode() for folder in [*beside, *map(Path, folders)])
            path = next((each for each in paths if each.is_file()), None)
            name, text = (bytes(path), path.read_bytes()) if path else (b"", b"not found")
            self.includes.setdefault(key, Include(name, len(name), text, len(text)))
        return ctypes.addressof(self.includes[key])

    def apply(self, options: int, flag: str) -> None:
        if flag.startswith("-D"):
            name, _, value = flag[2:].encode().partition(b"=")
            self.library.compile_options_add_macro_definition(options, name, len(name), value, len(value))
        elif flag.startswith("--target-env=vulkan1."):
            self.library.compile_options_set_target_env(options, 0, 1 << 22 | int(flag[-1]) << 12)
        elif flag == "-fauto-bind-uniforms":
            self.library.compile_options_set_auto_bind_uniforms(options, True)
        elif flag == "-fauto-map-locations":
            self.library.compile_options_set_auto_map_locations(options, True)
        elif not flag.startswith(("-I", "-fshader-stage=")):
            raise Failure(f"the libshaderc baseline does not know the flag {flag}")

    def compile(self, job: Job) -> None:
        """As `glslc -O` would, but writes no file."""
        *flags, source = job.arguments
        folders = tuple(flag[2:] for flag in flags if flag.startswith("-I"))
        stages = [flag.partition("=")[2] for flag in flags if flag.startswith("-fshader-stage=")]
        stage = STAGES[stages[-1] if stages else Path(source).suffix[1:]]
        resolver = Resolver(
            lambda _, wanted, kind, includer, depth: self.include(folders, wanted, kind, includer)
        )
        releaser = Releaser(lambda _, include: None)

        options = self.library.compile_options_initialize()
        self.library.compile_options_set_optimization_level(options, OPTIMIZE_FOR_PERFORMANCE)
        self.library.compile_options_set_include_callbacks(options, resolver, releaser, None)
        for flag in flags:
            self.apply(options, flag)
        text = Path(source).read_bytes()
        result = self.library.compile_into_spv(
            self.compiler, text, len(text), stage, source.encode(), b"main", options
        )
        if self.library.result_get_compilation_status(result) != 0:
            raise Failure(
                f"libshaderc fails on {job.output}: {self.library.result_get_error_message(result).decode()}"
            )
        self.library.result_release(result)
        self.library.compile_options_release(options)
