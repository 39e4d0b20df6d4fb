"""Add genres on Ray Data, for crawls that outgrow one machine. Needs `pip install "ray[data]"`.

    python examples/ray_data.py crawl/ enriched/

It reads and writes folders of JSON Lines. Set RAY_ADDRESS to run on a cluster.
"""

import json
import sys
from typing import Any

import ray
from ray.data.datasource import BlockBasedFileDatasink

from genre_rerank import Enricher


class AddGenres:
    """An actor, so that the model is loaded once. Lines stay text: documents share no schema."""

    def __init__(self) -> None:
        self.enricher = Enricher()

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        documents = [json.loads(line) for line in batch["text"]]
        return {"text": [json.dumps(each) for each in self.enricher(documents)]}


class Lines(BlockBasedFileDatasink):
    def write_block_to_file(self, block: Any, file: Any) -> None:
        file.write("".join(f"{line}\n" for line in block.to_numpy("text")).encode())


if __name__ == "__main__":
    source, destination = sys.argv[1:]
    ray.init(include_dashboard=False)
    actors = ray.data.ActorPoolStrategy(min_size=1, max_size=None)
    enriched = ray.data.read_text(source).map_batches(AddGenres, batch_size=256, compute=actors)
    enriched.write_datasink(Lines(destination, file_format="jsonl"))
