"""Find the commands, and build only the one that is called."""

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import typer
from typer.core import TyperCommand

from vrviz.cli import commands
from vrviz.cli.startup import convert_plainly
from vrviz_engine.errors import InputError

DEFAULT = "view"
_COMMANDS: dict[str, Callable[..., None]] = {}
_HELP = ["-h", "--help"]
_ABOUT = """\
Usage: vrviz [COMMAND] [FILE] [OPTIONS]

  Mine data by walking through it: Formal Concept Analysis in 3D.

  FILE is a data file, a saved .vrviz exploration, or an example:
  {examples}.
  With no COMMAND it opens in the viewer.

Commands:
{commands}

Options:
  --version   Show the version.
  -h, --help  Show this message; after a COMMAND, its own options."""


def command[F: Callable[..., None]](function: F) -> F:
    """Make `function` the command of its name."""
    _COMMANDS[function.__name__] = function
    return function


@dataclass(frozen=True, eq=False)
class Group:
    """Options that reach a command as one value: `Annotated[Value, Group(...)]`.

    `options` maps each name to its annotation; `build` is called with those that were given.
    """

    build: Callable[..., object]
    options: Mapping[str, object]


def dispatch(arguments: list[str]) -> int:
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}")
    first = arguments[0] if arguments else ""
    if first in _HELP:
        print(_about())
    elif first == "--version":
        from importlib.metadata import version

        print("vrviz", version("vrviz"))
    elif first in _COMMANDS:
        return _call(first, arguments[1:])
    else:
        _refuse_misspelt(first)
        return _call(DEFAULT, arguments)
    return 0


def _about() -> str:
    from vrviz.examples import EXAMPLES

    width = max(map(len, _COMMANDS))
    lines = (
        f"  {name:{width}}  {(inspect.getdoc(_COMMANDS[name]) or '').splitlines()[0]}"
        for name in sorted(_COMMANDS, key=lambda name: (name != DEFAULT, name))
    )
    return _ABOUT.format(examples=", ".join(EXAMPLES), commands="\n".join(lines))


def _refuse_misspelt(word: str) -> None:
    from difflib import get_close_matches

    if word.isalpha() and (near := get_close_matches(word.lower(), _COMMANDS, 1, 0.75)):
        from vrviz.examples import EXAMPLES

        if word not in EXAMPLES and not Path(word).exists():
            raise InputError(f"{word} is neither a command nor a file. Did you mean {near[0]}?")


def _call(name: str, arguments: list[str]) -> int:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    function = app.command(name, cls=_Sectioned)(_spread(_COMMANDS[name]))
    built = typer.main.get_command(app)
    for parameter in built.params:
        convert_plainly(parameter, function.__annotations__[parameter.name or ""])
    # The help option, too, would be validated.
    helps = [flag for flag in _HELP if flag in arguments] and _HELP
    try:
        with built.make_context(f"vrviz {name}", arguments, help_option_names=helps) as context:
            built.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except typer.Abort:
        raise KeyboardInterrupt from None
    except typer.TyperException as error:
        message = error.format_message().rstrip(".")
        raise InputError(f"{message}. See vrviz {name} --help.") from None
    return 0


def _spread(function: Callable[..., None]) -> Callable[..., None]:
    """`function` with each `Group` parameter replaced by the group's options."""
    hints = get_type_hints(function, include_extras=True)
    groups: dict[str, Group] = {}
    own, shared = [], []
    for name, parameter in inspect.signature(function).parameters.items():
        mark = getattr(hints[name], "__metadata__", [None])[-1]
        if isinstance(mark, Group):
            groups[name] = mark
            shared += [
                inspect.Parameter(key, parameter.KEYWORD_ONLY, default=None, annotation=annotation)
                for key, annotation in mark.options.items()
            ]
        else:
            own.append(parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=hints[name]))

    def spread(**values: Any) -> None:
        built = {}
        for name, group in groups.items():
            given = {key: values.pop(key) for key in group.options}
            built[name] = group.build(**{k: v for k, v in given.items() if v is not None})
        function(**values, **built)

    spread.__doc__ = function.__doc__
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in own + shared}
    spread.__dict__["__signature__"] = inspect.Signature(own + shared)
    return spread


def option(
    kind: Any, metavar: str | None, text: str, *flags: str, section: str | None = None
) -> object:
    """The annotation of an option of a `Group`, listed in the help under `section`."""
    info = typer.Option(
        *flags, metavar=metavar, help=text, rich_help_panel=section, show_default=False
    )
    return Annotated[kind | None, info]


class _Sectioned(TyperCommand):
    """Help in sections, without rich: importing that takes longer than all the rest."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                title = getattr(parameter, "rich_help_panel", None)
                sections.setdefault(title or f"{parameter.param_type_name}s", []).append(record)
        for title, records in sections.items():
            with formatter.section(title.capitalize()):
                formatter.write_dl(records)
