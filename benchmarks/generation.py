"""Time GPT-2's generation against transformers and llama.cpp in one run, and then whole reviews.

    python -m benchmarks.generation [--llama path/to/llama-batched-bench]

Each engine reads a 64-token prompt and writes 100 tokens for each sequence, and both count in its time.
llama.cpp gets a Q8_0 file (`pip install gguf`) and a shared prompt, and is spared the sampling.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from core.corpus.town import generate_town
from core.places.place import Place
from core.progress import silent
from core.reviews.edition import Edition
from core.reviews.engine import Engine, Page
from core.reviews.examples import read_examples
from core.reviews.install import install
from core.reviews.writer import ReviewRequest, Writer
from core.settings import Settings
from core.text.menus import Menus

PROMPT, NEW = 64, 100  # tokens
SEQUENCES = 1, 4, 8


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def generate(engine: Engine, prompt: list[int], sequences: int) -> None:
    rng, page, branches = np.random.default_rng(0), Page(engine), list(range(sequences))
    step = page.read(prompt)
    for _ in range(NEW):
        picks = (step.scores + rng.gumbel(size=(sequences, step.scores.shape[1]))).argmax(1)
        step = page.grow(branches, np.take_along_axis(step.choices, picks[:, None], 1)[:, 0].tolist())


def write_gguf(model: Any, tokenizer: Any, path: Path) -> None:
    import gguf

    config, file = model.config, gguf.GGUFWriter(path, "gpt2")
    file.add_block_count(config.n_layer)
    file.add_context_length(config.n_positions)
    file.add_embedding_length(config.n_embd)
    file.add_feed_forward_length(4 * config.n_embd)
    file.add_head_count(config.n_head)
    file.add_layer_norm_eps(config.layer_norm_epsilon)
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre("gpt-2")
    file.add_token_list(tokenizer.convert_ids_to_tokens(range(config.vocab_size)))
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    file.add_token_merges([" ".join(pair) for pair in merges])
    names, q8 = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GPT2, config.n_layer), gguf.GGMLQuantizationType.Q8_0
    for name, tensor in model.state_dict().items():
        array = tensor.numpy().T.copy() if ".c_" in name else tensor.numpy()
        theirs = names.get_name(name, (".weight", ".bias"))
        if array.ndim == 2 and "wpe" not in name:
            file.add_tensor(theirs, gguf.quantize(array, q8), raw_dtype=q8)
        else:
            file.add_tensor(theirs, array)
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()


def llama_speeds(program: Path, model: Path) -> list[float]:
    rounds = ",".join(map(str, SEQUENCES * 2))
    flags = f"-c 2048 -npp {PROMPT} -ntg {NEW} -npl {rounds} -pps -kvu -t {len(os.sched_getaffinity(0))}"
    command = [program, "-m", model, *flags.split(), "--output-format", "jsonl"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    runs = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    return [count * NEW / min(run["t"] for run in runs if run["pl"] == count) for count in SEQUENCES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--llama", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(data_dir=scratch)
        install(settings, silent)
        edition = Edition.on(settings.folder.writer)
        engine = Engine(edition.folder)
        prompt = engine.encode(" ".join(example.text for example in read_examples()[:5]))[:PROMPT]
        speeds = {
            "Dinecast int8": [
                count * NEW / min(seconds(generate, engine, prompt, count) for _ in range(2))
                for count in SEQUENCES
            ]
        }

        writer, listings = Writer(edition.folder), generate_town().places[::12]
        places = [Place(id=0, name=listing.name, cuisines=listing.cuisines) for listing in listings]
        requests = [ReviewRequest(place, seed % 5 + 1, seed=seed) for seed, place in enumerate(places)]
        reviews = [seconds(writer.write, request, Menus()) for request in requests]

        import torch

        from core.reviews import weights

        model, tokenizer = weights.load(settings.base_model)

        def theirs(count: int) -> None:
            limits = {"min_new_tokens": count, "max_new_tokens": count, "pad_token_id": engine.boundary}
            model.generate(torch.tensor([prompt]), do_sample=True, top_k=64, **limits)

        theirs(2)
        speeds["transformers fp32"] = [NEW / seconds(theirs, NEW)]
        if options.llama:
            write_gguf(model, tokenizer, Path(scratch, "gpt2.gguf"))
            speeds["llama.cpp Q8_0"] = llama_speeds(options.llama, Path(scratch, "gpt2.gguf"))

    print(f"Tokens a second for {SEQUENCES} sequences, and Dinecast's lead")
    for name, row in speeds.items():
        cells = (
            f"{speed:5.0f} ({ours / speed:.1f}x)"
            for speed, ours in zip(row, speeds["Dinecast int8"], strict=False)
        )
        print(f"{name:20}", *cells)
    print(
        f"A whole review: median {np.median(reviews):.2f} s, slowest of {len(reviews)} {max(reviews):.2f} s"
    )


if __name__ == "__main__":
    main()
