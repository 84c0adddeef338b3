"""The `delex` command. Each command imports its work when it runs, so that --help is instant."""

import logging
import os
import signal
import sys

import typer

from delex.cli import data, masking, models, policy, report, serving, training
from delex.errors import DelexError, as_flag, settings_spelt
from delex.nli.prompting import calls
from delex.progress import warn
from delex.studies import modules_named
from delex.terminal.messages import Messages

app = typer.Typer(
    help="Mask the names in claims and evidence, and study what models learn from them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("app", context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(serving.serve)
for command in (
    masking.mask,
    policy.policy,
    models.predict,
    training.train,
    training.debias,
    models.evaluate,
    *(each for module in modules_named("command") for each in module.COMMANDS),
    report.tables,
    report.report,
    training.reproduce,
):
    app.command()(command)
app.add_typer(data.app, name="data")


@settings_spelt(as_flag)
def main() -> None:
    logger, messages = logging.getLogger("delex"), Messages()
    for each in (logger, logging.getLogger("rebuild")):
        each.setLevel(logging.INFO)
        each.handlers, each.propagate = [messages], False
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
        logger.error(
            "Error: cannot use %s (%s). Check the path, its permissions and the free space.",
            place,
            error.strerror or error,
        )
        try:
            sys.stdout.flush()
        except OSError:  # Python would try again as it exits, and print a second message
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(2)
