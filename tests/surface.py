"""The public surface as plain data, to compare with what a release offered."""

import inspect
from importlib import import_module

from svmlib import cli, widgets


def arguments(function):
    """[name, kind, default] for each argument; a required one has no default."""
    return [
        [p.name, p.kind.name, *([] if p.default is p.empty else [repr(p.default)])]
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]


def find(dotted):
    """What "module:name" or "module:Class.member" stands for."""
    module, _, path = dotted.partition(":")
    thing = import_module(module)
    for name in path.split("."):
        thing = getattr(thing, name)
    return thing


def commands():
    """Each command's flags and positional arguments."""
    (group,) = cli._parser()._subparsers._group_actions
    return {
        name: [word for a in parser._actions for word in a.option_strings or [a.dest]]
        for name, parser in group.choices.items()
    }


def controls(name):
    """An explorer's controls, each with its choices if it is a menu."""
    explorer = getattr(widgets, name)()
    made = {
        key: list(getattr(control, "_options_values", ()))
        for key, control in explorer.controls.items()
    }
    explorer.close()
    return made
