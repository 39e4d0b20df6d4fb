"""What is needed to reach a server, besides its address."""

import os
from dataclasses import dataclass, field, fields


@dataclass(frozen=True)
class Credentials:
    api_key: str | None = field(default=None, repr=False)
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    cloud_id: str | None = None
    ca_file: str | None = None

    @classmethod
    def from_environment(cls, **given: str | None) -> "Credentials":
        """`GENRE_RERANK_API_KEY` and so on, for whatever is not given."""
        values = {
            each.name: given.get(each.name) or os.environ.get(f"GENRE_RERANK_{each.name.upper()}")
            for each in fields(cls)
        }
        return cls(**values)
