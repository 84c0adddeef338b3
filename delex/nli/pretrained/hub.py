"""Where a Hugging Face model is, which revision of it was loaded, and what to say when it cannot be loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from delex import paths
from delex.errors import DelexError


def located(source: str) -> str:
    """A model's name on the hub, or its folder with a leading "~" written out."""
    return str(Path(source).expanduser()) if source.startswith("~") else source


def revision_of(source: str, asked: str | None = None) -> str | None:
    """The hub's commit that a model has just been loaded from, or for a folder a digest of its weights."""
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(source)).is_dir():
        return paths.revision(*sorted(folder.glob("*.safetensors")), *sorted(folder.glob("*.bin")))
    file = try_to_load_from_cache(source, "config.json", revision=asked)
    return Path(file).parent.name if isinstance(file, str) else None


def weights_file(source: str, revision: str | None) -> Path | None:
    """A model's weights, downloaded first if need be.

    None unless they are all in one safetensors file, which they are not if a PEFT adapter lies beside it.
    """
    from transformers.utils.hub import cached_file
    from transformers.utils.peft_utils import find_adapter_config_file

    if find_adapter_config_file(source, revision=revision):
        return None
    file = cached_file(
        source, "model.safetensors", revision=revision, _raise_exceptions_for_missing_entries=False
    )
    return Path(file) if file else None


@contextmanager
def loading(source: str) -> Iterator[None]:
    """Turn any failure to load a model into a message with the remedy for that failure."""
    try:
        yield
    except Exception as error:  # the hub, the files and the weights each fail in their own way
        raise DelexError(f"Cannot load {source}. {_remedy(source, error)}") from error


def _remedy(source: str, error: BaseException) -> str:
    from huggingface_hub import errors

    causes = [error]
    while earlier := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(earlier)
    remedies: dict[type[Exception], str] = {
        errors.GatedRepoError: f"It is gated: accept its terms at https://huggingface.co/{source}, and sign in "
        "with `hf auth login`.",
        errors.RepositoryNotFoundError: "There is no such folder, and the Hugging Face hub shows no such model. "
        "Check the name, or sign in with `hf auth login` if the model is private.",
        errors.RevisionNotFoundError: "The hub no longer has the revision that was asked for.",
        errors.HFValidationError: "There is no such folder. Check its path.",
        errors.LocalEntryNotFoundError: "It is not on this machine, and the Hugging Face hub cannot be reached. "
        "Connect to the internet and try again, or give a folder with its files.",
    }
    for kind, remedy in remedies.items():
        if any(isinstance(cause, kind) for cause in causes):
            return remedy
    if "trust_remote_code" in str(error):
        return "It comes with code, which is never run here. Give a model that needs no code of its own."
    cause = str(error).strip().partition("\n")[0].rstrip(".")
    return f"{cause}. Check that it has all its files, and is a model of this kind."
