"""The `#program` blocks of an encoding, written out as plain rules for given arguments.

Plain clingo grounds only the base block, so an export holds each use of a block in full.
"""

from functools import cache
from string import Template

import clingo
from clingo import ast

from gdlearn.asp.control import encoding


def instantiate(file: str, block: str, **arguments: object) -> str:
    """Each argument prints as an ASP term."""
    return _blocks(file)[block].substitute(arguments)


class _Placeholders(ast.Transformer):
    def __init__(self, parameters: list[str]) -> None:
        self.placeholders = {clingo.Function(name): clingo.Function(f"${{{name}}}") for name in parameters}

    def visit_SymbolicTerm(self, term: ast.AST) -> ast.AST:
        return term.update(symbol=self.placeholders.get(term.symbol, term.symbol))


@cache
def _blocks(file: str) -> dict[str, Template]:
    statements: list[ast.AST] = []
    ast.parse_string(encoding(file), statements.append)
    blocks: dict[str, list[str]] = {}
    for statement in statements:
        if statement.ast_type == ast.ASTType.Program:
            parameters = [parameter.name for parameter in statement.parameters]
            placeholders = _Placeholders(parameters)
            call = ", ".join(f"{name}=${{{name}}}" for name in parameters)
            lines = blocks.setdefault(statement.name, [f"% {file}: {statement.name}({call})"])
        elif statement.ast_type != ast.ASTType.Comment:
            lines.append(str(placeholders(statement)))
    return {name: Template("\n".join(lines)) for name, lines in blocks.items()}
