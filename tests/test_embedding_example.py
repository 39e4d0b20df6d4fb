from genre_rerank import Page, Registry
from genre_rerank.learning import Example, train
from tests.support import ROOT, need_module

SENTENCES = {
    "food": [
        "Bake the bread",
        "Stir the soup",
        "Fry two eggs",
        "Slice an onion",
        "Roast beef",
    ],
    "sport": [
        "He scored a goal",
        "She won the race",
        "Our team lost",
        "A tennis final",
        "Run laps",
    ],
}


def test_embeddings_carry_over_to_words_that_training_never_saw():
    need_module("onnxruntime")
    registry = Registry([ROOT / "examples/embedding_plugin.py"])
    method = registry.method("words").dropping("frequent-words").adding("minilm")
    examples = [Example(Page(text=t), genre) for genre, texts in SENTENCES.items() for t in texts]
    model = train(examples, method, registry=registry)
    pages = [Page(text="Boil pasta with garlic"), Page(text="Champions beat rivals at football")]
    assert [result.genre for result in model.classify(pages)] == ["food", "sport"]
