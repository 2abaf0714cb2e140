"""Cuts a Piper voice in two, so that its slow half can run a little at a time. Runs in a child."""

import shutil
from pathlib import Path

import onnx
from onnx.utils import Extractor


def convert(source: Path, target: Path) -> None:
    (file,) = source.glob("*.onnx")
    model = onnx.load(file)
    graph = model.graph
    first = next((node for node in graph.node if "dec.conv_pre.weight" in node.input), None)
    if first is None:
        raise ValueError("it is not a Piper voice")
    latent = first.input[0]
    graph.value_info.append(
        onnx.helper.make_tensor_value_info(latent, onnx.TensorProto.FLOAT, [1, None, None])
    )
    inputs = [entry.name for entry in graph.input]
    speaker = [name for name in inputs if name == "sid"]
    halves = Extractor(model)
    onnx.save(halves.extract_model(inputs, [latent]), target / "encoder.onnx")
    onnx.save(halves.extract_model([latent, *speaker], ["output"]), target / "vocoder.onnx")
    shutil.copy(f"{file}.json", target / "voice.json")
