"""What a picture shows, as 1,024 numbers from a small ImageNet network."""

import threading

import cv2
import numpy as np

from vsum_core.footage.weights import embedding_graph

_SIDE = 224
_MEAN = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None] * 255
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None] * 255
_thread = threading.local()  # a network holds its input, and Dask's workers run tasks in threads


def embed(picture: np.ndarray) -> np.ndarray:
    """`picture` is 8-bit RGB of any shape; it is squeezed to a square."""
    if not hasattr(_thread, "network"):
        with np.load(embedding_graph()) as graphs:
            form = "banded" if cv2.getVersionMajor() < 5 else "plain"
            _thread.network = cv2.dnn.readNetFromONNX(graphs[form])
    _thread.network.setInput(network_input(picture))
    return _thread.network.forward().ravel().copy()


def network_input(picture: np.ndarray) -> np.ndarray:
    square = cv2.resize(picture, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    planes = np.array(cv2.split(square), np.float32)
    planes -= _MEAN
    planes /= _DEVIATION
    return planes[None]
