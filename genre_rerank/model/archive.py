"""The model file's container: a zip of one JSON document and NumPy arrays. Never a pickle."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

import numpy as np

from genre_rerank.errors import ModelError

FORMAT = 2
MAX_UNPACKED_BYTES = 1_000_000_000
_MANIFEST = "model.json"


def pack(content: dict[str, Any]) -> dict[str, bytes]:
    """The archive's members. Each array is one, and the JSON holds its name in its place."""
    members: dict[str, bytes] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.hasobject:
            raise TypeError(f"{type(value).__name__} is neither JSON data nor a numeric array")
        name, buffer = f"{len(members)}.npy", io.BytesIO()
        np.save(buffer, np.asarray(value, order="C"), allow_pickle=False)
        members[name] = buffer.getvalue()
        return {"$array": name}

    manifest = json.dumps({"format": FORMAT, **content}, default=plain)
    return {_MANIFEST: manifest.encode(), **members}


def unpack(members: dict[str, bytes]) -> dict[str, Any]:
    def revived(value: dict[str, Any]) -> Any:
        if value.keys() != {"$array"}:
            return value
        return np.load(io.BytesIO(members[value["$array"]]), allow_pickle=False)

    version = json.loads(members[_MANIFEST])["format"]
    if version > FORMAT:
        raise ModelError(f"it has format {version}, and this release reads {FORMAT}; upgrade")
    content: dict[str, Any] = json.loads(members[_MANIFEST], object_hook=revived)
    return content


def digest(members: dict[str, bytes]) -> str:
    checksum = hashlib.sha256()
    for name in sorted(members):
        checksum.update(members[name])
    return checksum.hexdigest()[:16]


def write(path: Path, members: dict[str, bytes]) -> None:
    """Replace the file in one step, so that a crash or a full disk leaves the old one whole."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            with zipfile.ZipFile(file, "w") as archive:
                for name, data in members.items():  # a bare ZipInfo has no date: equal bytes
                    archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise ModelError(f"cannot write the model {path}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)


def read(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ModelError(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**9} GB")
            # Threads may read members side by side, but opening one meanwhile is not safe.
            files = [archive.open(member) for member in archive.infolist()]
            with ThreadPoolExecutor(4) as threads:  # unpacking is half the time to load
                unpacked = threads.map(_read, files, archive.infolist())
                return dict(zip(archive.namelist(), unpacked, strict=True))
    except OSError as error:
        raise ModelError(error.strerror or str(error)) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ModelError("it is damaged, or is not a model file") from error


def _read(file: IO[bytes], member: zipfile.ZipInfo) -> bytes:
    with file:
        return file.read(member.file_size + 1)  # a plain read() would trust the packed stream
