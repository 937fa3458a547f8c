"""Text that a file holds but never shows, such as the page around a cropped, embedded figure."""

import ctypes
from typing import Any

import pypdfium2.raw as raw

_RECTANGLE_POINTS = 5


def is_clipped_away(text_object: Any) -> bool:
    """Whether the object lies wholly outside a rectangle that it is cropped to."""
    clip = raw.FPDFPageObj_GetClipPath(text_object)
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        count = raw.FPDFClipPath_CountPathSegments(clip, path)
        if not 0 < count <= _RECTANGLE_POINTS:
            continue
        segments = (raw.FPDFClipPath_GetPathSegment(clip, path, index) for index in range(count))
        points = (_floats(raw.FPDFPathSegment_GetPoint, segment, 2) for segment in segments)
        xs, ys = zip(*points, strict=True)
        left, bottom, right, top = _floats(raw.FPDFPageObj_GetBounds, text_object, 4)
        if right < min(xs) or left > max(xs) or top < min(ys) or bottom > max(ys):
            return True
    return False


def _floats(getter: Any, handle: Any, count: int) -> list[float]:
    numbers = [ctypes.c_float() for _ in range(count)]
    getter(handle, *numbers)
    return [number.value for number in numbers]
