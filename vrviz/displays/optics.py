"""Lenses and transforms, as Panda3D takes them."""

import numpy as np
import panda3d.core as p3d

from vrviz.scene.head import Array, Head, Pose

NEAR, FAR = 0.1, 150.0


def transform(rows: Array, origin: Array) -> p3d.LMatrix4f:
    """Takes x, y and z to `rows`."""
    x, y, z = rows.tolist()
    values: list[float] = [*x, 0, *y, 0, *z, 0, *origin.tolist(), 1]
    return p3d.LMatrix4f(*values)


def matrix(pose: Pose) -> p3d.LMatrix4f:
    """A pose as the transform of a Panda3D camera, which looks along its y."""
    right, up, forward = pose.axes.tolist()
    values: list[float] = [*right, 0, *forward, 0, *up, 0, *pose.position.tolist(), 1]
    return p3d.LMatrix4f(*values)


def sheet(pose: Pose, pivot: tuple[float, float], pixel: float) -> p3d.LMatrix4f:
    """Hang the desk across `pose` with its pixel `pivot` there, each pixel `pixel` metres wide."""
    rows = pose.axes * np.array([[pixel], [-pixel], [pixel]])
    return transform(rows, pose.position - np.array(pivot) @ rows[:2])


def frustum(
    left: float, right: float, down: float, up: float, near: float = NEAR, far: float = FAR
) -> p3d.PerspectiveLens:
    """From the tangent of each edge's angle, rightwards and upwards."""
    lens = p3d.PerspectiveLens()
    lens.set_film_size(right - left, up - down)
    lens.set_focal_length(1)
    lens.set_film_offset((right + left) / 2, (up + down) / 2)
    lens.set_near_far(near, far)
    return lens


def lens_of(head: Head, shift: float = 0) -> p3d.PerspectiveLens:
    """`shift` moves the picture's frame to the right, by that tangent."""
    (width, height), (x, y), focal = head.size, head.centre, head.focal
    return frustum(shift - x / focal, shift + (width - x) / focal, (y - height) / focal, y / focal)
