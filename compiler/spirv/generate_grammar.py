#!/usr/bin/env python3
"""Turn Khronos's JSON grammar into the enumerations and tables that grammar.hpp describes."""

import argparse
import json
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

ENUMERATIONS = ["BuiltIn", "Capability", "Decoration", "ExecutionMode", "ExecutionModel", "StorageClass"]
NAMED_KINDS = {"BuiltIn": "built_in_names", "Dim": "dimension_names", "ImageFormat": "image_format_names"}
QUANTIFIERS = {None: "one", "?": "optional", "*": "any"}
SPECIAL_KINDS = {
    "LiteralString": "string",
    "LiteralContextDependentNumber": "number",
    "LiteralSpecConstantOpInteger": "opcode",
    "PairIdRefIdRef": "id",
    "PairIdRefLiteralInteger": "id_then_word",
    "PairLiteralIntegerIdRef": "switch_case",
}
CATEGORIES = {"Id": "id", "Literal": "word", "ValueEnum": "choice", "BitEnum": "mask"}


def value_of(enumerant: Entry) -> int:
    return int(str(enumerant["value"]), 0)


def glsl_as_opcodes(glsl: Entry, first: int) -> list[Entry]:
    """GLSL.std.450 functions become opcodes of their own, numbered after the real ones."""
    result = [{"kind": "IdResultType"}, {"kind": "IdResult"}]
    return [
        {
            "opname": f"OpGlsl{each['opname']}",
            "opcode": first + each["opcode"],
            "operands": result + each["operands"],
        }
        for each in glsl["instructions"]
    ]


def enumeration(name: str, base: str, values: dict[str, int]) -> str:
    rows = "".join(f"  {key} = {value},\n" for key, value in values.items())
    return f"enum class {name} : {base} {{\n{rows}}};\n"


def header(instructions: list[Entry], kinds: dict[str, Entry], glsl_base: int) -> str:
    opcodes = {
        name[2:]: each["opcode"]
        for each in instructions
        for name in [each["opname"], *each.get("aliases", [])]
    }
    parts = [enumeration("Op", "uint16_t", opcodes)]
    parts.append(f"inline constexpr uint16_t glsl_opcode_base = {glsl_base};\n")
    parts.append(f"inline constexpr uint16_t opcode_limit = {max(opcodes.values()) + 1};\n")
    for kind in ENUMERATIONS:
        values = {
            name: value_of(each)
            for each in kinds[kind]["enumerants"]
            for name in [each["enumerant"], *each.get("aliases", [])]
        }
        parts.append(enumeration(kind, "uint32_t", values))
    return "#pragma once\n#include <cstdint>\nnamespace baker::ir {\n" + "".join(parts) + "}\n"


class Tables:
    """Flat arrays that refer to each other by position, so that loading the program relocates nothing."""

    def __init__(self, kinds: dict[str, Entry]) -> None:
        self.kinds = kinds
        self.operands: list[str] = []
        self.enumerants: list[str] = []
        self.enumerant_ranges: dict[str, str] = {}

    def add_enumerants(self, kind: str) -> str:
        if kind not in self.enumerant_ranges:
            by_value = {value_of(each): each for each in self.kinds[kind].get("enumerants", [])}
            rows = [
                f"{{{value}u, {self.add_operands(by_value[value].get('parameters', []))}}}"
                for value in sorted(by_value)
            ]
            self.enumerant_ranges[kind] = f"{{{len(self.enumerants)}, {len(rows)}}}"
            self.enumerants += rows
        return self.enumerant_ranges[kind]

    def add_operands(self, operands: list[Entry]) -> str:
        rows = []
        for operand in operands:
            kind = operand["kind"]
            form = SPECIAL_KINDS.get(kind) or CATEGORIES[self.kinds[kind]["category"]]
            quantifier = QUANTIFIERS[operand.get("quantifier")]
            rows.append(f"{{OperandForm::{form}, Quantifier::{quantifier}, {self.add_enumerants(kind)}}}")
        self.operands += rows
        return f"{{{len(self.operands) - len(rows)}, {len(rows)}}}"


def array(declaration: str, rows: list[str]) -> str:
    return f"constexpr {declaration}[] = {{\n" + ",\n".join(rows) + "};\n"


def enumerant_names(kind: Entry) -> list[str]:
    """One name for each value. Of aliases, that is the most standard: KHR before EXT before a vendor's."""
    spellings: dict[int, list[str]] = {}
    for each in kind["enumerants"]:
        spellings.setdefault(value_of(each), []).extend([each["enumerant"], *each.get("aliases", [])])

    def rank(name: str) -> tuple[bool, bool, bool]:
        return name[-2:].isupper(), not name.endswith("KHR"), not name.endswith("EXT")

    return [f'{{{value}u, "{min(names, key=rank)}"}}' for value, names in sorted(spellings.items())]


def tables(instructions: list[Entry], kinds: dict[str, Entry]) -> str:
    flat = Tables(kinds)
    by_opcode = {each["opcode"]: each for each in reversed(instructions)}
    positions = ["0"] * (max(by_opcode) + 1)
    specs, names = ["{}"], ['"an unknown opcode"']
    for opcode, each in sorted(by_opcode.items()):
        operands = each.get("operands", [])
        has_type, has_result = (
            any(one["kind"] == kind for one in operands) for kind in ("IdResultType", "IdResult")
        )
        is_type = has_result and each["opname"].startswith("OpType")
        facts = ", ".join(str(fact).lower() for fact in (has_type, has_result, is_type))
        positions[opcode] = str(len(specs))
        specs.append(f"{{{facts}, {flat.add_operands(operands[has_type + has_result :])}}}")
        names.append(f'"{each["opname"]}"')
    return (
        array("uint16_t opcode_positions", positions)
        + array("OpcodeSpec opcode_specs", specs)
        + f"constexpr char opcode_names[][{max(map(len, names))}] = {{{', '.join(names)}}};\n"
        + array("OperandSpec operand_specs", flat.operands)
        + array("Enumerant enumerant_specs", flat.enumerants)
        + "".join(
            array(f"EnumerantName {table}", enumerant_names(kinds[kind]))
            for kind, table in NAMED_KINDS.items()
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar_folder", type=Path)
    parser.add_argument("output_folder", type=Path)
    options = parser.parse_args()
    core = json.loads((options.grammar_folder / "spirv.core.grammar.json").read_bytes())
    glsl = json.loads((options.grammar_folder / "extinst.glsl.std.450.grammar.json").read_bytes())
    kinds = {each["kind"]: each for each in core["operand_kinds"]}
    glsl_base = max(each["opcode"] for each in core["instructions"]) + 1
    instructions = core["instructions"] + glsl_as_opcodes(glsl, glsl_base)
    options.output_folder.mkdir(parents=True, exist_ok=True)
    (options.output_folder / "enums.hpp").write_text(header(instructions, kinds, glsl_base))
    (options.output_folder / "grammar_tables.inc").write_text(tables(instructions, kinds))


if __name__ == "__main__":
    main()
