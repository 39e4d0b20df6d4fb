"""A featurizer of sentence embeddings, from MiniLM in ONNX. It shows batches and a one-off set-up.

pip install huggingface-hub onnxruntime "tokenizers>=1"
genre-rerank train labels.csv --plugin embedding_plugin.py --featurizer minilm --out mine.model
"""

from collections.abc import Sequence

import numpy as np

from genre_rerank import BatchFeaturizer, Featurizer, Floats, Page, hookimpl


class MiniLM(BatchFeaturizer):
    """The meaning of the title and the opening of the text, in 384 numbers."""

    name = "minilm"
    slow = True  # so training embeds each page once
    defaults = {"model": "Xenova/all-MiniLM-L6-v2", "tokens": 128}

    def set_up(self) -> None:
        from huggingface_hub import hf_hub_download
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Padding, Tokenizer, Truncation

        model = self.settings["model"]
        tokenizer = Tokenizer.from_pretrained(model)
        tokenizer.truncation, tokenizer.padding = Truncation(self.settings["tokens"]), Padding()
        self.tokenizer = tokenizer.compile()
        options = SessionOptions()
        options.intra_op_num_threads = 1  # there is a worker process on each core
        self.session = InferenceSession(hf_hub_download(model, "onnx/model.onnx"), options)

    def prepare(self, page: Page) -> str:
        return f"{page.title}\n{page.main_text[:1000]}"

    def batch(self, prepared: Sequence[str]) -> Floats:
        encodings = self.tokenizer.encode_batch(list(prepared))
        ids = np.array([each.ids for each in encodings])
        mask = np.array([each.attention_mask for each in encodings])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        vectors = self.session.run(None, inputs)[0]
        return np.einsum("ptd,pt->pd", vectors, mask) / mask.sum(axis=1, keepdims=True)


@hookimpl
def register_featurizers() -> list[type[Featurizer]]:
    return [MiniLM]
