"""Compares greedy generations, which rounding may send different ways at a near-tie."""

_NEAR = 0.05


def assert_greedy(model, result, start=0):
    """From `start` on, each token is the best or nearly so, given those that were really made."""
    with model.context(n_seq_max=1, n_threads=1) as context, context.sequence() as sequence:
        logits = sequence.append(result.prompt_tokens + result.tokens[:start])
        for index, token in enumerate(result.tokens[start:], start):
            assert logits.max() - logits[token] < _NEAR, f"token {index} of {result.text!r}"
            if result.finish_reason == "end" or index + 1 < len(result.tokens):
                logits = sequence.append([token])
    if result.finish_reason == "end":
        likeliest = (logits.max() - logits < _NEAR).nonzero()[0]
        assert any(map(model.vocab.is_eog, likeliest)), f"{result.text!r} ends too soon"


def assert_same_greedy(model, actual, expected):
    """Two results agree, or `actual` takes the runner-up at a near-tie and goes on greedily.

    `expected` has `logprobs=2`.
    """
    assert actual.prompt_tokens == expected.prompt_tokens
    if (actual.tokens, actual.finish_reason) == (expected.tokens, expected.finish_reason):
        return
    if "end" not in (actual.finish_reason, expected.finish_reason):
        assert actual.finish_reason == expected.finish_reason
        assert len(actual.tokens) == len(expected.tokens)
    pairs = list(zip(actual.tokens, expected.tokens, strict=False))
    fork = next((i for i, (own, other) in enumerate(pairs) if own != other), len(pairs))
    if fork < len(pairs):
        (_, best), (runner_up, second) = expected.logprobs[fork].top.items()
        assert actual.tokens[fork] == runner_up, f"{actual.text!r} != {expected.text!r}"
        assert best - second < _NEAR, f"{actual.text!r} != {expected.text!r}"
    else:
        assert min(actual, expected, key=lambda r: len(r.tokens)).finish_reason == "end"
    assert_greedy(model, actual, fork)
