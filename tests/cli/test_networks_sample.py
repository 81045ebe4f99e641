"""Holds both languages of samples/networks against the same networks in PyTorch."""

import math

import numpy as np
import pytest
import torch
import torch.nn.functional as F


class Networks:
    """It draws the sample's numbers, in the sample's order."""

    seed = 1

    def random(self, bound, *shape):
        values = []
        for _ in range(math.prod(shape)):
            self.seed = self.seed * 48271 % (2**31 - 1)
            values.append(self.seed % 2049 / 1024 - 1)
        return bound * torch.tensor(values, dtype=torch.float64).view(shape)

    def linear(self, x, features):
        return x @ self.random(0.5, x.shape[1], features) + self.random(0.25, features)

    def norm(self, x):
        return F.layer_norm(x, [8], self.random(1, 8), self.random(0.25, 8))

    def convolve(self, x, channels):
        return F.conv2d(x, self.random(0.25, channels, x.shape[1], 3, 3), self.random(0.25, channels), padding=1).relu()

    def tokens(self):
        x = self.random(1, 5, 8)
        queries, keys, values = self.linear(self.norm(x), 24).view(5, 3, 2, 4).permute(1, 2, 0, 3)
        mixed = F.scaled_dot_product_attention(queries, keys, values, is_causal=True)
        x = x + self.linear(mixed.transpose(0, 1).flatten(1), 8)
        return x + self.linear(F.gelu(self.linear(self.norm(x), 32), approximate="tanh"), 8)

    def images(self):
        x = F.max_pool2d(self.convolve(self.random(1, 2, 3, 12, 12), 8), 2)
        return self.linear(self.convolve(x, 16).mean((2, 3)), 6).softmax(1)


def printed(text, name):
    return np.float64([line.split(":")[1].split() for line in text.splitlines() if line.startswith(name)])


@pytest.mark.parametrize("suffix", [".cpp", ".py"])
def test_both_networks_agree_with_pytorch(shell, checkout, suffix):
    sample = checkout / "samples" / f"networks{suffix}"
    networks = Networks()

    result = shell("run", "--strict", "--schedule", "lazy", "--always-workspace", sample)

    assert (result.stderr, result.returncode) == ("", 0)
    np.testing.assert_allclose(printed(result.stdout, "token"), networks.tokens(), rtol=0, atol=2e-5)
    np.testing.assert_allclose(printed(result.stdout, "image"), networks.images(), rtol=0, atol=2e-5)
