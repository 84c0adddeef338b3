"""The `delex` command. Each command imports its work when it runs, so that --help is instant."""

import logging
import os
import signal
import sys
from collections.abc import Callable

import typer

from delex.cli import data, masking, models, serving, training
from delex.errors import DelexError, as_flag, settings_spelt
from delex.nli.prompting import calls
from delex.progress import warn
from delex.studies import modules_named
from delex.terminal.messages import Messages
from delex.terminal.options import with_flag_groups

app = typer.Typer(
    help="Mask the names in claims and evidence, and study what models learn from them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("app", context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(serving.serve)
_COMMANDS: tuple[Callable[..., None], ...] = (
    masking.mask,
    masking.policy,
    models.predict,
    training.train,
    training.debias,
    models.evaluate,
    *(command for module in modules_named("command") for command in module.COMMANDS),
    models.tables,
    models.report,
    training.reproduce,
)
for command in _COMMANDS:
    app.command()(with_flag_groups(command))
app.add_typer(data.app, name="data")


@settings_spelt(as_flag)
def main() -> None:
    logger, messages = logging.getLogger("delex"), Messages()
    for package in (logger, logging.getLogger("rebuild")):
        package.setLevel(logging.INFO)
        package.handlers, package.propagate = [messages], False
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that drafts are removed
    caller = calls.Command()
    try:
        try:
            with calls.process_working_for(caller):
                app(prog_name="delex")
        finally:
            warn(caller.notes())
            sys.stdout.flush()  # a full disk may show only now
    except DelexError as error:
        logger.error("Error: %s", error)
        sys.exit(2)
    except OSError as error:
        place = os.fsdecode(error.filename) if error.filename else "the output"
        remedy = "Check the path, its permissions and the free space."
        logger.error("Error: cannot use %s (%s). %s", place, error.strerror or error, remedy)
        try:
            sys.stdout.flush()
        except OSError:  # Python would try again as it exits, and print a second message
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(2)
