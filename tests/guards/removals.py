"""Ways to take a guard away, for the length of one test. No file of the product is changed.

Each is given real objects, finds their code, and returns an edited copy of one module. A `scope`
is a function, a class or a module. A `thing` is whatever that code refers to by name: a function,
a class, a property, a field, an enum's member or a constant.
"""

import ast
import inspect
import os
import pickle
from enum import Enum
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


def swap(scope, thing, stand_in):
    """Wherever `scope` uses `thing`, it gets `stand_in` instead."""
    names = _names(thing, scope)
    assert thing != stand_in
    return Edit(scope, lambda node: _expression(stand_in) if _is_named(node, names) else node)


def skip(scope, thing):
    """Leave out the statement that uses `thing`. If that is an `if`, its branches go with it."""
    names = _names(thing, scope)

    def change(node):
        is_used = any(_is_named(each, names) for each in ast.walk(node))
        return ast.Pass() if isinstance(node, ast.stmt) and is_used else node

    return Edit(scope, change)


def redefine(scope, thing, value):
    """Give another value to a module's constant, or another default to a class's field."""
    names = _names(thing, scope)
    assert thing != value

    def change(node):
        match node:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if name in names:
                node.value = _expression(value)
        return node

    return Edit(scope, change)


def wrap(function, wrapper):
    """Call `wrapper(function, *arguments)` in the place of `function(*arguments)`."""
    call = f"{ast.unparse(_expression(wrapper))}(real, *given, **named)"
    decorator = ast.parse(f"lambda real: lambda *given, **named: {call}", mode="eval").body

    def change(node):
        if getattr(node, "name", None) == _plain(function).__name__:
            node.decorator_list.append(decorator)
        return node

    return Edit(function, change)


def returns(function, value):
    """Make `function` return `value`, and do nothing else."""

    def change(node):
        if getattr(node, "name", None) == _plain(function).__name__:
            node.body = [ast.Return(_expression(value))]
        return node

    return Edit(function, change)


class Edit(ast.NodeTransformer):
    """Pass every node of `scope` through `change`, the innermost first."""

    def __init__(self, scope, change):
        self._scope, self._change = _plain(scope), change
        self.module = inspect.getmodule(self._scope)

    def __str__(self):
        return getattr(self._scope, "__qualname__", self.module.__name__)

    def visit(self, node):
        return self._change(self.generic_visit(node))

    def source(self):
        """The whole module, edited."""
        node = tree = ast.parse(inspect.getsource(self.module))
        before = ast.dump(tree)
        for name in () if self._scope is self.module else self._scope.__qualname__.split("."):
            [node] = [each for each in node.body if getattr(each, "name", None) == name]
        assert self.visit(node) is node and ast.dump(tree) != before, f"no such guard in {self}"
        return ast.unparse(ast.fix_missing_locations(tree))

    def environment(self, folder):
        """The variables with which a process, and all that it starts, lacks the guard."""
        (copy := folder / "edited.py").write_text(self.source())
        return {
            "PYTHONPATH": os.pathsep.join(map(str, [HERE / "site", HERE.parents[1]])),
            "EDITED_MODULE": self.module.__name__,
            "EDITED_COPY": str(copy),
        }


class Shadow(NamedTuple):
    """For a guard in a shell script: Bash runs `commands` in the place of `program`."""

    program: str
    commands: str

    def __str__(self):
        return self.program

    def environment(self, _folder):
        return {f"BASH_FUNC_{self.program}%%": f"() {{ {self.commands}; }}"}


def _plain(thing):
    return inspect.unwrap(thing.fget if isinstance(thing, property) else thing)


def _names(thing, scope):
    """What `scope` may call `thing`. A constant has no name of its own, so we look for it."""
    if isinstance(thing, Enum):
        return {thing.name}
    if name := getattr(_plain(thing), "__name__", None):
        return {name.rpartition(".")[2]}
    home = inspect.getmodule(_plain(scope))
    modules = [home, *filter(inspect.ismodule, vars(home).values())]
    return {name for module in modules for name, value in vars(module).items() if value is thing}


def _is_named(node, names):
    match node:
        case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
            return name in names
    return False


def _expression(value):
    """Code that gives `value` in any process. A function travels by its name, so no lambda can."""
    digits = pickle.dumps(value).hex()  # Python 3.11 allows no backslash inside an f-string.
    return ast.parse(f"__import__('pickle').loads(bytes.fromhex('{digits}'))", mode="eval").body
