"""Atomic output: a failed or interrupted run leaves an earlier file intact."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from gdlearn.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def atomic_text(path: PathLike) -> Iterator[TextIO]:
    """Yield a UTF-8 stream whose text replaces `path` only if the block ends well."""
    given = Path(path)
    try:
        if given.exists() and not given.is_file():
            # A pipe or a device cannot be replaced, only written to.
            with given.open("w", encoding="utf-8", newline="") as stream:
                yield stream
            return
        target = given.resolve()
        draft = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            with draft.open("x", encoding="utf-8", newline="") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {given}: {error.strerror}") from error


def make_folder(folder: PathLike) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error


def write_text(path: PathLike, text: str) -> None:
    with atomic_text(path) as stream:
        stream.write(text)
