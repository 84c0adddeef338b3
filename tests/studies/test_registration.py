"""One list gives each study its commands and its section of a report."""

from pathlib import Path

from typer.main import get_command

from delex import cli, studies
from delex.report.audit import WHOLE_AUDIT

FOLDER = Path(studies.__file__).parent


def test_every_folder_is_listed():
    assert sorted(studies.STUDIES) == sorted(file.parent.name for file in FOLDER.glob("*/__init__.py"))


def test_every_function_of_a_command_module_is_a_command():
    commands = get_command(cli.app).commands
    for module in studies.modules_named("command"):
        public = {
            name
            for name, each in vars(module).items()
            if getattr(each, "__module__", None) == module.__name__ and not name.startswith("_")
        }
        assert public and public <= set(commands)


def test_a_report_has_the_scores_and_then_each_study_s_section():
    homes = [section.__module__.split(".")[-2] for section in WHOLE_AUDIT]
    assert homes == ["report", "bias", "probe", "swaps", "ablation", "errors"]
