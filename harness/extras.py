"""Optional dependencies, checked without importing them."""

from importlib.util import find_spec

from sumgate.harness.errors import InputError

EXTRA_MODULES = {
    "local": ("torch", "transformers", "sentence_transformers", "sklearn", "spacy"),
    "files": ("pyarrow", "pypdf", "python_calamine", "docx", "selectolax"),
    "cluster": ("distributed", "cloudpickle", "cryptography"),
    "deepeval": ("deepeval",),
}


def has_extra(extra: str) -> bool:
    return all(find_spec(module) for module in EXTRA_MODULES[extra])


def require_extra(extra: str, needed_by: str) -> None:
    if not has_extra(extra):
        raise InputError(
            f"{needed_by} needs the extra `{extra}`, which is not installed. "
            f'In sumgate\'s folder, run: pip install ".[{extra}]"'
        )
