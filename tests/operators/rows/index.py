import numpy as np
import torch
from table import Out, Row


def nonzero(order):
    def arguments(draw):
        shape = draw.shape(min_rank=1, max_rank=5)
        self = np.where(draw.random.random(shape) < draw.choice(0, 0.05, 0.5, 1), draw.tensor(shape), 0)
        return {"self": self.astype(draw.dtype), "out": Out((self.size, self.ndim)[::order], np.int64)}

    return arguments


ROWS = [
    Row("aclnnNonzero", torch.nonzero, nonzero(order=1), dense=["out"]),
    Row("aclnnNonzeroV2", lambda self: torch.nonzero(self).T, nonzero(order=-1), dense=["out"]),
]
