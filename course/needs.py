"""Picking out the statements of a chapter that its exercises need."""

import ast
import dis
import re
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType

from course.chapters import Chapter

CHANGING_METHODS = {"append", "extend", "update", "fit", "name_topics"}
ALWAYS = {"np", "pd", "plt", "tl", "colors"}  # `colors = setup()` also sets how numbers print


def set_up(chapter: Chapter) -> str:
    """Work back from the exercises, keeping each statement that makes something still wanted."""
    wanted, cells = ALWAYS | _asked_for(chapter), []
    for cell in reversed(chapter.code):
        kept: list[str] = []
        for statement in reversed(ast.parse(cell).body):
            text = "\n".join(cell.splitlines()[statement.lineno - 1 : statement.end_lineno])
            reads, writes = _names(compile(text, "<chapter>", "exec"))
            if wanted & (writes | set(_changed(statement))):
                wanted = (wanted - writes) | reads
                defines = isinstance(statement, ast.FunctionDef | ast.ClassDef)
                kept.insert(0, f"\n\n{text}\n\n" if defines else text)
        cells.insert(0, "\n".join(kept))
    return re.sub(r"\n{4,}", "\n\n\n", "\n\n".join(filter(None, cells))).strip()


def _asked_for(chapter: Chapter) -> set[str]:
    """The names that the solutions and checks read, or that a written question quotes."""
    names: set[str] = set()
    for question, solution, check in chapter.exercises:
        for code in [f"{solution}\n{check}"] if check else re.findall("`(.+?)`", question):
            with suppress(SyntaxError):  # not everything in code type is Python
                names |= _names(compile(code, "<exercise>", "exec"))[0]
    return names


def _names(code: CodeType) -> tuple[set[str], set[str]]:
    """The global names that the code reads before it sets them, and those that it sets."""
    reads: set[str] = set()
    writes: set[str] = set()
    for step in dis.get_instructions(code):  # unlike the text, these are in the order that they run
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            reads |= {step.argval} - writes
        elif step.opname == "STORE_NAME":
            writes.add(step.argval)
        elif isinstance(step.argval, CodeType):
            reads |= _names(step.argval)[0] - writes
    return reads, writes


def _changed(statement: ast.stmt) -> Iterator[str]:
    """The names whose objects it changes in place, as `table[0] = 1` and `rows.append(1)` do."""
    for node in [] if isinstance(statement, ast.FunctionDef) else ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                owner = node.value
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in CHANGING_METHODS:
                pass
            case _:
                continue
        yield re.split(r"\W", ast.unparse(owner))[0]
