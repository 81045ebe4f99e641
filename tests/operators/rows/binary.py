import torch
from table import Row


def add(self, other, alpha):
    return torch.add(self, other, alpha=alpha)


ROWS = [
    Row("aclnnAdd", add),
    Row("aclnnAdds", add),
]
