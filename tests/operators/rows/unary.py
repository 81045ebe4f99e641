import torch
from table import Row

ROWS = [
    Row("aclnnSin", torch.sin),
]
