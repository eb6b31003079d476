"""Finding the embedding's weights: in the user's folder, or on the hub by name."""

import os
import uuid
from pathlib import Path

from platformdirs import user_data_path

from vsum_core.errors import VsumError

MODEL = "timm/mobilenetv3_small_100.lamb_in1k"
GRAPH_FILE = "mobilenetv3_small_100.onnx"
WEIGHTS_FILE = "model.safetensors"


def embedding_graph() -> Path:
    """The network as an ONNX file, built on first use."""
    named = os.environ.get("VSUM_WEIGHTS")
    if named and (Path(named) / GRAPH_FILE).is_file():
        return Path(named) / GRAPH_FILE
    if named and not (Path(named) / WEIGHTS_FILE).is_file():
        raise _unavailable(f"VSUM_WEIGHTS names {named}, which has no {WEIGHTS_FILE}")
    graph = user_data_path("vsum", appauthor=False) / GRAPH_FILE
    if not graph.is_file():
        try:
            _build(Path(named) / WEIGHTS_FILE if named else _download(), graph)
        except Exception as error:  # the hub, the network and a broken file each have errors of their own
            raise _unavailable(str(error).strip().partition("\n")[0]) from None
    return graph


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(MODEL, WEIGHTS_FILE))


def _build(weights: Path, graph: Path) -> None:
    from vsum_core.footage.mobilenet import onnx_graph

    graph.parent.mkdir(parents=True, exist_ok=True)
    partial = graph.with_name(f"{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(onnx_graph(weights))
        partial.replace(graph)
    finally:
        partial.unlink(missing_ok=True)


def _unavailable(cause: str) -> VsumError:
    return VsumError(
        f"the image model's weights cannot be had ({cause}). Download {WEIGHTS_FILE} from "
        f"https://huggingface.co/{MODEL} into a folder, and set VSUM_WEIGHTS to that folder."
    )
