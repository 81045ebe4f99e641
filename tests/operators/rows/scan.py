import numpy as np
import torch
from table import Out, Row


def along_an_axis(min_rank):
    def arguments(draw):
        self = draw.tensor(draw.shape(min_rank, max_rank=5))
        return {"self": self, "dim": draw.axis(self.ndim), "indicesOut": Out(dtype=draw.choice(np.int32, np.int64))}

    return arguments


ROWS = [
    Row("aclnnCummax", torch.cummax, along_an_axis(min_rank=1), exact=True),
    Row("aclnnCummin", torch.cummin, along_an_axis(min_rank=0), exact=True),
]
