import random

from monitor.encoder.tokens import Tokens, batches, even_batches


def test_batches_are_sorted_by_length_and_keep_to_the_budget():
    rng = random.Random(1)
    tokens = [Tokens([0] * rng.randint(2, 60), []) for _ in range(200)]
    plan = list(batches(tokens, 256))
    lengths = [[len(tokens[index].ids) for index in batch] for batch in plan]
    assert sorted(index for batch in plan for index in batch) == list(range(200))
    assert [length for batch in lengths for length in batch] == sorted(len(text.ids) for text in tokens)
    assert max(len(batch) * max(batch) for batch in lengths) <= 256


def test_even_batches_give_each_worker_the_same_load():
    rng = random.Random(2)
    tokens = [Tokens([0] * rng.randint(2, 60), []) for _ in range(200)]
    plan = even_batches(tokens, 1024, 4)
    sizes = [sum(len(tokens[index].ids) for index in batch) for batch in plan]
    assert sorted(index for batch in plan for index in batch) == list(range(200))
    assert len(plan) == 8
    assert max(sizes) - min(sizes) <= 120
    assert even_batches(tokens[:1], 1024, 4) == [[0]]
