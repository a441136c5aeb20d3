"""Tests a service of all-MiniLM-L6-v2 with OpenAI's own client.

openai_client.py http://127.0.0.1:PORT/v1
"""

import base64
import math
import struct
import sys
import unittest
from typing import Any

import openai

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DIM = 384

client = openai.OpenAI(
    base_url=sys.argv[1],
    api_key="unused",
    max_retries=0,
    http_client=openai.DefaultHttpxClient(trust_env=False),  # so that no proxy is asked
)


def embed(texts: Any, **options: Any) -> Any:
    return client.embeddings.create(**{"model": MODEL, "input": texts, **options})


def vector_of(text: str, **options: Any) -> Any:
    return embed(text, **options).data[0].embedding


class Answers(unittest.TestCase):
    def test_the_default_format_gives_a_unit_vector(self) -> None:
        answer = embed("Hello, world!")
        self.assertEqual((answer.object, answer.model), ("list", MODEL))
        self.assertEqual(len(answer.data[0].embedding), DIM)
        self.assertAlmostEqual(math.hypot(*answer.data[0].embedding), 1, places=5)

    def test_every_format_gives_the_same_floats(self) -> None:
        text = "Grüße aus 東京 🙂"
        raw = base64.b64decode(vector_of(text, encoding_format="base64"))
        for vector in vector_of(text), vector_of(text, encoding_format="float"):
            self.assertEqual(struct.pack(f"<{DIM}f", *vector), raw)

    def test_a_list_keeps_its_order(self) -> None:
        texts = ["A rather long sentence about the sea, and its ships.", "Tea.", "Two cups of tea."]
        answer = embed(texts, dimensions=DIM, user="someone")
        self.assertEqual([item.index for item in answer.data], [0, 1, 2])
        for text, item in zip(texts, answer.data):
            self.assertLess(math.dist(item.embedding, vector_of(text)), 1e-4)

    def test_like_meanings_are_near(self) -> None:
        texts = ["How do I bake bread?", "Put the dough in the oven.", "The train is late."]
        question, related, unrelated = (item.embedding for item in embed(texts).data)
        self.assertLess(math.dist(question, related) + 0.2, math.dist(question, unrelated))

    def test_usage_counts_the_tokens_that_the_model_read(self) -> None:
        usage = embed(["hello world", "word " * 1000]).usage
        self.assertEqual((usage.prompt_tokens, usage.total_tokens), (4 + 256, 4 + 256))


class Errors(unittest.TestCase):
    def test_a_bad_parameter_is_named(self) -> None:
        cases: list[tuple[Any, dict[str, Any], str, str]] = [
            ("", {}, "input", "empty"),
            ([], {}, "input", "empty"),
            (["a", None], {}, "input", r"input\[1\]"),
            ([[9906, 1917]], {}, "input", "token ids"),
            (["a"] * 2049, {}, "input", "2048"),
            ("a", {"dimensions": 256}, "dimensions", "384"),
        ]
        for texts, options, param, words in cases:
            with self.assertRaisesRegex(openai.BadRequestError, words) as caught:
                embed(texts, **options)
            self.assertEqual(caught.exception.param, param)
            self.assertEqual(caught.exception.type, "invalid_request_error")

    def test_another_model_is_not_found(self) -> None:
        with self.assertRaises(openai.NotFoundError) as caught:
            embed("a", model="text-embedding-3-small")
        self.assertEqual(caught.exception.code, "model_not_found")

    def test_another_route_is_not_found(self) -> None:
        with self.assertRaises(openai.NotFoundError) as caught:
            client.models.retrieve(MODEL)
        self.assertEqual(caught.exception.type, "invalid_request_error")

    def test_a_huge_body_gets_its_status(self) -> None:
        with self.assertRaises(openai.APIStatusError) as caught:
            embed("a" * (9 << 20))
        self.assertEqual(caught.exception.status_code, 413)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
