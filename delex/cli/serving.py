"""`delex app`: start the Streamlit app."""

import json
import os
import runpy
import sys
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from delex import paths
from delex.terminal.options import SEVERAL_MODELS_HELP


def serve(
    context: Context,
    corpus: Annotated[
        str | None, Option(metavar="FILE", help="Open this corpus, with the disk cache.")
    ] = None,
    model: Annotated[list[str] | None, Option(help=f"Also offer this model. {SEVERAL_MODELS_HELP}")] = None,
    classroom: Annotated[
        bool, Option("--classroom", help="Serve the local network, or a proxy, with downloads off.")
    ] = False,
) -> None:
    """Start the app. Other options, such as --server.port 8600, go to Streamlit."""
    if corpus:
        from delex.corpora.loading import source_of

        source_of(corpus)
        os.environ[paths.CORPUS_SETTING] = str(Path(corpus).resolve()) if Path(corpus).is_file() else corpus
    if model:
        from delex.nli.loading import load_model

        for name in model:
            load_model(name)  # a bad one is reported here; a good one stays loaded
        os.environ[paths.MODELS_SETTING] = json.dumps(model)
    flags = []
    if classroom:
        from delex.ui.classroom import open_to_class
        from delex.ui.warming import warm_up

        flags = open_to_class(context.args)
        warm_up()
    sys.argv = ["streamlit", "run", str(paths.ROOT / "app.py"), *flags, *context.args]
    runpy.run_module("streamlit", run_name="__main__")
