"""Lesson 3: tensors."""

import numpy as np

from pyacl_sim import *
from pyacl_sim.test_utils import CleanupResources, CreateAclTensor, Init

stream = aclrtStream()
Init(0, byref(stream))

# CreateAclTensor allocates, uploads and describes.
address, matrix = c_void_p(), aclTensor()
CreateAclTensor(np.arange(6, dtype=np.float32), [2, 3], byref(address), ACL_FLOAT, byref(matrix))
transposed = aclCreateTensor([3, 2], 2, ACL_FLOAT, [1, 3], 0, ACL_FORMAT_ND, [2, 3], 2, address)

for tensor in matrix, transposed:
    strides, rank = POINTER(c_int64)(), c_uint64()
    aclGetViewStrides(tensor, byref(strides), byref(rank))
    print("strides", strides[: rank.value])
    aclDestroyTensor(tensor)

aclrtFree(address)
CleanupResources(0, stream)
