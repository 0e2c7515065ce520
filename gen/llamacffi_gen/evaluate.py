"""Evaluates C constant expressions, with C's integer widths and conversions."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import cffi
from pycparser import c_ast

from llamacffi_gen import system
from llamacffi_gen.model import Constant


class NotConstantError(Exception):
    """The expression has no value that the generator can work out."""


@dataclass(frozen=True)
class _Integer:
    value: int
    bits: int = 32
    signed: bool = True

    def of(self, value: int) -> "_Integer":
        """`value`, wrapped into this integer's type."""
        value %= 1 << self.bits
        if self.signed and value >> (self.bits - 1):
            value -= 1 << self.bits
        return _Integer(value, self.bits, self.signed)


_INTEGER_TYPES = [_Integer(0, bits, signed) for bits in (32, 64) for signed in (True, False)]
_Value = _Integer | float | str


def _quotient(a: int, b: int) -> int:
    if b == 0:
        raise NotConstantError("division by zero")
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda a, b: a - _quotient(a, b) * b,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
_TESTS: dict[str, Callable[[int, int], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "&&": lambda a, b: a and b,
    "||": lambda a, b: a or b,
}


class Evaluator:
    """`types` gives an FFI that knows a type, and the type's spelling, for a type node."""

    def __init__(
        self, enumerators: Mapping[str, int], types: Callable[[Any], tuple[cffi.FFI, str]]
    ) -> None:
        self._enumerators = enumerators
        self._types = types

    def constant(self, node: Any) -> Constant:
        value = self._value(node)
        if isinstance(value, float) and not math.isfinite(value):
            raise NotConstantError(f"{value} has no literal")
        return value.value if isinstance(value, _Integer) else value

    def integer(self, node: Any) -> int:
        return self._integer(node).value

    def _integer(self, node: Any) -> _Integer:
        value = self._value(node)
        if not isinstance(value, _Integer):
            raise NotConstantError(f"{value!r} is not an integer")
        return value

    def _value(self, node: Any) -> _Value:
        match node:
            case c_ast.Constant():
                try:
                    return _literal(node.type, node.value)
                except (SyntaxError, ValueError):
                    raise NotConstantError(f"cannot evaluate the literal {node.value}") from None
            case c_ast.ID() if node.name in self._enumerators:
                return _smallest(self._enumerators[node.name], _INTEGER_TYPES)
            case c_ast.ID():
                raise NotConstantError(f"{node.name} is not a known constant")
            case c_ast.UnaryOp():
                return self._unary(node.op, node.expr)
            case c_ast.BinaryOp():
                return _binary(node.op, self._integer(node.left), self._integer(node.right))
            case c_ast.TernaryOp():
                yes = self._integer(node.iftrue)
                no = self._integer(node.iffalse)
                return _common(yes, no).of((yes if self.integer(node.cond) else no).value)
            case c_ast.Cast():
                return self._cast(node.to_type, self.integer(node.expr))
        raise NotConstantError(f"cannot evaluate a {type(node).__name__}")

    def _unary(self, op: str, operand: Any) -> _Value:
        if op == "sizeof" and isinstance(operand, c_ast.Typename):
            ffi, spelling = self._types(operand)
            try:
                return _Integer(ffi.sizeof(spelling), system.bits("size_t"), signed=False)
            except (ValueError, cffi.CDefError):
                raise NotConstantError(f"{spelling} has no size") from None
        match op, self._value(operand):
            case "+", (_Integer() | float()) as number:
                return number
            case "-", float() as real:
                return -real
            case "-", _Integer() as integer:
                return integer.of(-integer.value)
            case "~", _Integer() as integer:
                return integer.of(~integer.value)
            case "!", _Integer() as integer:
                return _Integer(int(not integer.value))
        raise NotConstantError(f"cannot evaluate the operator {op}")

    def _cast(self, type_node: Any, value: int) -> _Integer:
        ffi, spelling = self._types(type_node)
        ctype = ffi.typeof(spelling)
        if ctype.kind not in ("primitive", "enum") or ctype.cname.endswith(("float", "double")):
            raise NotConstantError(f"cannot evaluate a cast to {spelling}")
        value = int(ffi.cast(spelling, value))
        bits = 8 * ffi.sizeof(spelling)
        if bits < 32:  # promoted to int
            return _Integer(value)
        return _Integer(value, bits, signed=int(ffi.cast(spelling, -1)) < 0)


def _literal(kind: str, text: str) -> _Value:
    if kind == "string":
        return str(ast.literal_eval(text))
    if kind == "char":
        code = ord(ast.literal_eval(text))
        if code > 127:  # char is signed on some systems only
            raise ValueError(text)
        return _Integer(code)
    if kind == "float":
        return float(cffi.FFI().cast("float", float(text.rstrip("fF"))))
    if kind == "double":
        return float(text)
    if not kind.endswith("int") or "'" in text:
        raise ValueError(text)

    digits = text.rstrip("uUlL")
    suffix = text[len(digits) :].lower()
    least = system.bits(" ".join(["long"] * suffix.count("l")) or "int")
    types = [t for t in _INTEGER_TYPES if t.bits >= least]
    if "u" in suffix:
        types = [t for t in types if not t.signed]
    elif not digits.startswith("0"):  # a decimal literal never turns unsigned by itself
        types = [t for t in types if t.signed]
    return _smallest(int(digits, 8 if digits[0] == "0" and digits.isdigit() else 0), types)


def _smallest(value: int, types: list[_Integer]) -> _Integer:
    for type_ in types:
        fitted = type_.of(value)
        if fitted.value == value:
            return fitted
    raise NotConstantError(f"{value} fits no integer type")


def _common(a: _Integer, b: _Integer) -> _Integer:
    """C's usual arithmetic conversion: the wider type, and unsigned at equal width."""
    return max(a, b, key=lambda t: (t.bits, not t.signed))


def _binary(op: str, a: _Integer, b: _Integer) -> _Integer:
    if op in ("<<", ">>"):
        if not 0 <= b.value < a.bits:
            raise NotConstantError(f"a shift by {b.value} is undefined")
        return a.of(a.value << b.value if op == "<<" else a.value >> b.value)
    type_ = _common(a, b)
    left = type_.of(a.value).value
    right = type_.of(b.value).value
    if op in _TESTS:
        return _Integer(int(bool(_TESTS[op](left, right))))
    return type_.of(_ARITHMETIC[op](left, right))
