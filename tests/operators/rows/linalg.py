import math

import torch
from table import Row


def points(draw):
    batch = (2,) if draw.large else draw.shape(max_rank=2)
    rows = (150, 170) if draw.large else (draw.integer(1, 9), draw.choice(1, 5, 19))
    features = draw.choice(0 if draw.empty else 1, 3, 20)
    return {
        "x1": draw.tensor((*draw.broadcastable(batch), rows[0], features)),
        "x2": draw.tensor((*draw.broadcastable(batch), rows[1], features)),
        "p": draw.choice(0, 0.5, 1, 2, 3, math.inf),
        "compute_mode": 2,
    }


ROWS = [
    Row("aclnnCdist", lambda x1, x2, p, mode: torch.cdist(x1, x2, p, "donot_use_mm_for_euclid_dist"), points),
]
