import math

import numpy as np
import torch
from table import CATALOGUE, Out, Row

FUSED = "aclnnFusedInferAttentionScoreV2"
INPUTS = [each for each in CATALOGUE[FUSED]["parameters"] if each["read"]]


def angles(draw):
    leading = (2, 70, 8) if draw.large else draw.shape(2, 3)
    width = 128 if draw.large else draw.choice(2, 6, 64, 894)
    shared = (*(draw.choice(1, length) for length in leading), width)
    return {
        "x": draw.tensor((*leading, width)),
        "cos": draw.tensor(shared, low=-1, high=1),
        "sin": draw.tensor(shared, low=-1, high=1),
        "mode": draw.integer(0, 1),
    }


def rotate(x, cos, sin, mode):
    first, second = x.chunk(2, -1)
    turned = torch.stack((-x[..., 1::2], x[..., ::2]), -1).flatten(-2) if mode else torch.cat((-second, first), -1)
    return x * cos + turned * sin


def laid_out(heads, layout):
    """From [B, N, S, D]."""
    if layout == "BNSD":
        return heads
    tokens = heads.swapaxes(1, 2)
    return tokens if layout == "BSND" else tokens.reshape(*tokens.shape[:2], tokens.shape[2] * tokens.shape[3])


def as_heads(tensor, layout, heads):
    tensor = tensor.unflatten(2, (heads, -1)) if layout == "BSH" else tensor
    return tensor if layout == "BNSD" else tensor.transpose(1, 2)


def attention_arguments(draw):
    batch, key_heads, sharing = 0 if draw.empty else draw.integer(1, 2), draw.integer(1, 2), draw.integer(1, 3)
    queries, keys = (130, 600) if draw.large else (draw.choice(1, 3, 20, 100), draw.choice(1, 9, 40, 300))
    heads, depth = key_heads * sharing, draw.choice(5, 16, 48)
    layout = draw.choice("BSND", "BNSD", "BSH", "BNSD_BSND")

    def tokens(count, length, width=depth):
        return laid_out(draw.tensor((batch, count, length, width), low=-2, high=2), layout.split("_")[0])

    def lengths(most):
        return draw.choice(None, None, [draw.integer(0, most) for _ in range(draw.choice(1, batch))])

    corner = (queries + draw.integer(0, 2), keys + draw.integer(0, 2))
    bias = draw.tensor((draw.choice(1, batch), heads, *corner), low=-2, high=2)
    bias[draw.random.random(bias.shape) < 0.2] = -math.inf
    mask_shape = (*draw.choice((1,), (batch,), (batch, 1), *[()] * (queries > 1)), *corner)
    mask = draw.choice(None, draw.tensor(mask_shape, draw.choice(bool, np.int8, np.uint8), 0, 1))
    with_sums = draw.flag()
    return {each["name"]: None if each["optional"] else 0 for each in INPUTS} | {
        "query": tokens(heads, queries),
        "key": [tokens(key_heads, keys)],
        "value": [tokens(key_heads, keys, draw.choice(depth, 24))],
        "pseShiftOptional": draw.choice(None, bias),
        "attenMaskOptional": mask,
        "actualSeqLengthsOptional": lengths(queries),
        "actualSeqLengthsKvOptional": lengths(keys),
        "numHeads": heads,
        "scaleValue": depth**-0.5,
        "preTokens": draw.choice(65535, 7, 0),
        "nextTokens": draw.choice(65535, 2, -1),
        "inputLayout": layout,
        "numKeyValueHeads": key_heads if sharing > 1 else draw.choice(0, key_heads),
        "sparseMode": 0 if mask is None else draw.integer(0, 4),
        "softmaxLseFlag": with_sums,
        "softmaxLse": Out() if with_sums else None,
    }


def hidden_keys(given, queries, keys):
    """[B or 1, 1, Sq, Skv], true where a query does not see a key."""
    query, key = torch.arange(queries)[:, None], torch.arange(keys)
    query_counts = torch.tensor((queries > 1 and given["actualSeqLengthsOptional"]) or [queries]).view(-1, 1, 1, 1)
    key_counts = torch.tensor(given["actualSeqLengthsKvOptional"] or [keys]).view(-1, 1, 1, 1)
    hidden = (query >= query_counts) | (key >= key_counts)
    mask, mode = given["attenMaskOptional"], given["sparseMode"] if queries > 1 else 1
    if mask is None:
        return hidden
    if mode < 2:
        hidden = hidden | mask.reshape(-1 if mask.numel() else 0, 1, *mask.shape[-2:])[..., :queries, :keys].bool()
    ahead = key - query - (key_counts - query_counts if mode > 2 else 0)
    if mode in (0, 4):
        return hidden | (ahead > given["nextTokens"]) | (-ahead > given["preTokens"])
    return hidden if mode == 1 else hidden | (ahead > 0)


def attend(*arguments):
    given = {each["name"]: value for each, value in zip(INPUTS, arguments, strict=True)}
    heads, layouts = given["numHeads"], given["inputLayout"].split("_")
    key_heads = given["numKeyValueHeads"] or heads
    query = as_heads(given["query"], layouts[0], heads)
    key, value = (
        as_heads(given[name][0], layouts[0], key_heads).repeat_interleave(heads // key_heads, 1)
        for name in ("key", "value")
    )
    scores = given["scaleValue"] * query @ key.mT
    queries, keys = scores.shape[2:]
    if given["pseShiftOptional"] is not None:
        scores = scores + given["pseShiftOptional"][..., :queries, :keys]
    scores = scores.masked_fill(hidden_keys(given, queries, keys), -math.inf)
    return laid_out(scores.softmax(-1).nan_to_num() @ value, layouts[-1]), scores.logsumexp(-1, keepdim=True)


ROWS = [
    Row("aclnnRotaryPositionEmbedding", rotate, angles, sums=True, dense=("out",)),
    Row(FUSED, attend, attention_arguments, sums=True),
]
