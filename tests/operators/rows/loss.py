import numpy as np
import torch
from table import Out, Row, bfloat16
from torch.nn import functional

REDUCTIONS = ["none", "mean", "sum", "batchmean"]
FLOATS = [np.float32, np.float16, bfloat16]


def maybe(draw, value):
    return draw.choice(value, value, None)


def reduced(draw, last_reduction=2, out="out"):
    """A reduced loss is stored as FLOAT at times, which shows that its terms were not rounded to 16 bits."""
    reduction = draw.integer(0, last_reduction)
    return {"reduction": reduction, out: Out(dtype=draw.choice(None, np.float32) if reduction else None)}


def pair(draw, **options):
    shape = draw.shape()
    tensors = [draw.tensor(shape), draw.tensor(draw.broadcastable(shape))]
    return dict(zip(draw.choice(("self", "target"), ("target", "self")), tensors, strict=True)) | reduced(
        draw, **options
    )


def mixed_pair(draw):
    """Two different floating dtypes promote to FLOAT."""
    arguments = pair(draw)
    other = draw.choice(*(dtype for dtype in FLOATS if dtype != draw.dtype))
    return arguments | {"target": arguments["target"].astype(other), "out": Out(dtype=np.float32)}


def in_double(function, *options):
    def oracle(self, target, reduction, *values):
        self, target = torch.broadcast_tensors(self.double(), target.double())
        return function(self, target, reduction=REDUCTIONS[reduction], **dict(zip(options, values, strict=True)))

    return oracle


def l1_arguments(draw):
    """Integers have no NaN for the mean of nothing."""
    arguments = pair(draw)
    return arguments | ({"reduction": 2} if draw.empty and draw.dtype == np.int64 else {})


def smooth_l1_arguments(draw):
    return pair(draw, out="result") | {"beta": draw.choice(0.0, 1.0, 2.5)}


def kl_div_arguments(draw):
    arguments = pair(draw, last_reduction=3) | {"logTarget": draw.flag()}
    # Terms of one sign, so that a sum cancels no digits.
    self = draw.tensor(arguments["self"].shape, low=-8, high=-4)
    low, high = (-4, 0) if arguments["logTarget"] else (0, 1)
    target = draw.tensor(arguments["target"].shape, low=low, high=high)
    return arguments if draw.specials else arguments | {"self": self, "target": target}


def kl_div(self, target, reduction, log_target):
    return functional.kl_div(self.double(), target.double(), reduction=REDUCTIONS[reduction], log_target=log_target)


def weight_for(draw, self, dtype=None):
    return maybe(draw, draw.tensor(draw.broadcastable(self.shape), dtype, low=0, high=2))


def probability_arguments(draw):
    self = draw.tensor(low=0, high=1)
    target = draw.tensor(self.shape, low=0, high=1)
    return {"self": self, "target": target, "weight": weight_for(draw, self), "reduction": draw.integer(0, 2)}


def binary_cross_entropy(self, target, weight, reduction):
    return functional.binary_cross_entropy(self, target, weight, reduction=REDUCTIONS[reduction])


def logit_arguments(draw):
    self = draw.tensor()
    weights = {name: weight_for(draw, self, draw.choice(*FLOATS)) for name in ("weightOptional", "posWeightOptional")}
    return {"self": self, "target": draw.tensor(self.shape, low=0, high=1)} | weights | reduced(draw)


def with_logits(self, target, weight, positive, reduction):
    return functional.binary_cross_entropy_with_logits(
        self.double(), target.double(), weight, pos_weight=positive, reduction=REDUCTIONS[reduction]
    )


def nll_arguments(draw):
    *samples, classes = draw.shape(min_rank=1, max_rank=2)
    classes = max(classes, 1)
    dtype = draw.choice(np.int32, np.int64, np.uint8)
    ignored = draw.choice(0, 255 if dtype == np.uint8 else -100)
    target = draw.tensor(samples, dtype, low=0, high=min(classes - 1, 200))
    return {
        "self": draw.tensor([*samples, classes], **({} if draw.specials else {"low": -8, "high": 0})),
        "target": np.where(draw.random.random(samples) < 0.2, ignored, target).astype(dtype),
        "weight": draw.tensor([classes], low=0.25, high=2),
        "ignoreIndex": ignored,
        "totalWeightOut": Out((), draw.dtype),
    } | reduced(draw)


def nll_loss(self, target, weight, reduction, ignored):
    loss, total = torch.ops.aten.nll_loss_forward(self.double(), target.long(), weight.double(), reduction, ignored)
    return loss, total if reduction else None


def labelled_rows(draw):
    features = draw.tensor(draw.shape(min_rank=2, max_rank=2))
    return {"features": features, "labels": draw.tensor(features.shape, low=0, high=1)}


def softmax_cross_entropy(features, labels):
    return -(labels * torch.log_softmax(features.double(), -1)).sum(-1), torch.softmax(features.double(), -1) - labels


ROWS = [
    Row("aclnnMseLoss", in_double(functional.mse_loss), pair),
    Row("aclnnMseLoss", in_double(functional.mse_loss), mixed_pair),
    Row("aclnnL1Loss", in_double(functional.l1_loss), l1_arguments),
    Row("aclnnSmoothL1Loss", in_double(functional.smooth_l1_loss, "beta"), smooth_l1_arguments),
    Row("aclnnSoftMarginLoss", in_double(functional.soft_margin_loss), pair),
    Row("aclnnKlDiv", kl_div, kl_div_arguments),
    Row("aclnnBinaryCrossEntropy", binary_cross_entropy, probability_arguments),
    Row("aclnnBinaryCrossEntropyWithLogits", with_logits, logit_arguments),
    Row("aclnnNLLLoss", nll_loss, nll_arguments),
    Row("aclnnSoftmaxCrossEntropyWithLogits", softmax_cross_entropy, labelled_rows),
]
