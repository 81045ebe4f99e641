"""Renders a cloud of 3D Gaussians, with aclnnGaussianSort doing the job that it was made for.

The host projects the Gaussians and finds the image tiles that each one touches. The device orders each tile's Gaussians
from near to far. The host blends them in that order and saves the picture.

usage: splatting.py [PICTURE.png]
"""

import struct
import sys
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyacl_sim import *
from pyacl_sim.gaussian_sort import build_schedule
from pyacl_sim.test_utils import CleanupResources, CreateAclTensor, Init

GAUSSIANS = 12_000
TILE = 16
COLUMNS, ROWS = 32, 28
FOCAL_LENGTH = 760
CAMERA_DISTANCE = 12
BACKGROUND = np.array([0.05, 0.06, 0.09])

Array = NDArray[Any]


class Scene(NamedTuple):
    centres: Array  # [N, 3], from the camera
    covariances: Array  # [N, 3, 3]
    colours: Array  # [N, 3]
    opacities: Array  # [N]


class Splats(NamedTuple):
    pixels: Array  # [N, 2]
    covariances: Array  # [N, 2, 2]
    depths: Array  # [N]


def normalised(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def make_scene(random: np.random.Generator) -> Scene:
    """Scatters Gaussians over a tube tied in a trefoil knot. A wrong order would show where it crosses itself."""

    def knot(t: Array) -> Array:
        return np.stack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t) + 0.45, np.sin(3 * t)], axis=1)

    t = random.uniform(0, 2 * np.pi, GAUSSIANS)
    along = normalised(knot(t + 1e-3) - knot(t))
    outward = normalised(np.cross(along, random.normal(size=(GAUSSIANS, 3))))
    axes = np.stack([along, np.cross(along, outward), outward], axis=2)
    axes *= random.uniform(0.6, 1.4, (GAUSSIANS, 1, 3)) * [0.09, 0.055, 0.01]
    hue = 0.55 + 0.45 * np.cos(t[:, None] + [0, 2.1, 4.2])
    light = 0.25 + 0.8 * np.clip(outward @ [-0.4, -0.5, -0.77], 0, 1) + random.normal(0, 0.03, GAUSSIANS)
    return Scene(
        centres=knot(t) + 0.45 * outward + [0, 0, CAMERA_DISTANCE],
        covariances=axes @ axes.transpose(0, 2, 1),
        colours=hue * light[:, None],
        opacities=random.uniform(0.6, 0.95, GAUSSIANS),
    )


def project(scene: Scene) -> Splats:
    """A pinhole camera, linearised at each centre so that a Gaussian stays a Gaussian."""
    depths = scene.centres[:, 2:]
    slopes = scene.centres[:, :2] / depths
    jacobians = np.concatenate([np.tile(np.eye(2), (GAUSSIANS, 1, 1)), -slopes[:, :, None]], axis=2)
    jacobians *= FOCAL_LENGTH / depths[:, :, None]
    covariances = jacobians @ scene.covariances @ jacobians.transpose(0, 2, 1) + 0.3 * np.eye(2)
    return Splats(FOCAL_LENGTH * slopes + [COLUMNS * TILE / 2, ROWS * TILE / 2], covariances, depths[:, 0])


def assign_to_tiles(splats: Splats) -> list[Array]:
    """For each tile, row by row, the ids of the Gaussians that come within three standard deviations of it."""
    reach = 3 * np.sqrt(np.diagonal(splats.covariances, axis1=1, axis2=2))
    first, last = (splats.pixels - reach) // TILE, (splats.pixels + reach) // TILE
    in_column = [(first[:, 0] <= column) & (column <= last[:, 0]) for column in range(COLUMNS)]
    in_row = [(first[:, 1] <= row) & (row <= last[:, 1]) for row in range(ROWS)]
    return [np.flatnonzero(row & column) for row in in_row for column in in_column]


def check(status: int) -> None:
    if status != ACL_SUCCESS:
        sys.exit(f"{status!r}: {aclGetRecentErrMsg()}")


def upload(cleanup: ExitStack, data: Array, dataType: aclDataType) -> tuple[aclTensor, c_void_p]:
    tensor, address = aclTensor(), c_void_p()
    status = CreateAclTensor(data, data.shape, byref(address), dataType, byref(tensor))
    if address:
        cleanup.callback(aclrtFree, address)
    cleanup.callback(aclDestroyTensor, tensor)
    check(status)
    return tensor, address


def sort_tiles(tiles: list[Array], depths: Array, stream: aclrtStream) -> list[Array]:
    """Orders the ids of every tile from near to far, in one launch."""
    counts = np.array([[[len(ids) for ids in tiles]]], np.int32)
    schedule = build_schedule(counts)
    slots = np.zeros((1, 1, len(tiles), schedule.maxTileGauss), np.int64)
    for tile, ids in enumerate(tiles):
        slots[0, 0, tile, : len(ids)] = ids
    result = np.zeros(schedule.total, np.int32)

    with ExitStack() as cleanup:
        lbSched, _ = upload(cleanup, schedule.lbSched, ACL_INT64)
        gaussianCnt, _ = upload(cleanup, counts, ACL_INT32)
        keys, _ = upload(cleanup, depths[slots].astype(np.float32), ACL_FLOAT)
        payload, _ = upload(cleanup, slots.astype(np.float32), ACL_FLOAT)
        sortedOffset, _ = upload(cleanup, schedule.sortedOffset, ACL_INT64)
        sortedGsIds, resultAddr = upload(cleanup, result, ACL_INT32)

        # The depths go third and the ids fourth, although the parameters' names say the opposite.
        arguments = lbSched, gaussianCnt, keys, payload, sortedOffset, schedule.maxTileGauss, sortedGsIds
        workspace, workspaceSize, executor = c_void_p(), c_uint64(), aclOpExecutor()
        check(aclnnGaussianSortGetWorkspaceSize(*arguments, byref(workspaceSize), byref(executor)))
        check(aclrtMalloc(byref(workspace), workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST))
        cleanup.callback(aclrtFree, workspace)
        check(aclnnGaussianSort(workspace, workspaceSize, executor, stream))
        check(aclrtSynchronizeStream(stream))
        check(aclrtMemcpy(result, result.nbytes, resultAddr, result.nbytes, ACL_MEMCPY_DEVICE_TO_HOST))
    return np.split(result, np.cumsum(counts)[:-1])


def blend(scene: Scene, splats: Splats, tiles: list[Array]) -> Array:
    """Each Gaussian adds its colour, dimmed by all that lie in front of it."""
    image = np.empty((ROWS * TILE, COLUMNS * TILE, 3))
    inverses = np.linalg.inv(splats.covariances)
    within_y, within_x = np.mgrid[:TILE, :TILE].reshape(2, -1, 1) + 0.5
    for tile, ids in enumerate(tiles):
        top, left = tile // COLUMNS * TILE, tile % COLUMNS * TILE
        dx, dy = left + within_x - splats.pixels[ids, 0], top + within_y - splats.pixels[ids, 1]
        distance = inverses[ids, 0, 0] * dx * dx + 2 * inverses[ids, 0, 1] * dx * dy + inverses[ids, 1, 1] * dy * dy
        alpha = scene.opacities[ids] * np.exp(-0.5 * distance)
        visible = np.cumprod(np.hstack([np.ones((TILE * TILE, 1)), 1 - alpha]), axis=1)
        colour = (alpha * visible[:, :-1]) @ scene.colours[ids] + visible[:, -1:] * BACKGROUND
        image[top : top + TILE, left : left + TILE] = colour.reshape(TILE, TILE, 3)
    return image


def save_png(path: Path, image: Array) -> None:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    height, width, _ = image.shape
    rows = np.round(255 * np.clip(image, 0, 1)).astype(np.uint8)
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # 8-bit RGB
    pixels = b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND"))


def main() -> None:
    path = Path(sys.argv[1] if len(sys.argv) > 1 else "splatting.png")
    scene = make_scene(np.random.default_rng(0))
    splats = project(scene)
    tiles = assign_to_tiles(splats)

    deviceId, stream = 0, aclrtStream()
    check(Init(deviceId, byref(stream)))
    try:
        tiles = sort_tiles(tiles, splats.depths, stream)
    finally:
        CleanupResources(deviceId, stream)

    save_png(path, blend(scene, splats, tiles))
    print(f"sorted {sum(map(len, tiles))} splats of {GAUSSIANS} Gaussians in {len(tiles)} tiles, and saved {path}")


if __name__ == "__main__":
    main()
