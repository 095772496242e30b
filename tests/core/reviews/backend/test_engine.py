import json
import os
import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from peft import LoraConfig, get_peft_model

from core.errors import DinecastError
from core.progress import silent
from core.reviews.artifact import ExportedModel
from core.reviews.backend import hf_model
from core.reviews.backend.checkpoint import Checkpoint
from core.reviews.backend.engine import Engine, KVCache
from core.reviews.backend.export import export

TEXT = "The pho was good, but the service was slow."


def assert_exports_faithfully(exported):
    export(exported, silent)
    engine = Engine(exported.folder)
    model, tokenizer = hf_model.load(exported.base_model, exported.weights)
    tokens = [engine.boundary, *engine.encode(TEXT)]
    with torch.inference_mode():
        expected = model(torch.tensor([tokens])).logits[0].log_softmax(1).numpy()
    assert tokens[1:] == tokenizer.encode(TEXT)
    assert np.abs(KVCache(engine).read(tokens, len(tokens)) - expected).mean() < 0.03 * expected.std()


@pytest.mark.parametrize("tuned", ["nothing", "an adapter", "every weight"])
def test_the_graph_computes_what_transformers_does(tiny_base, tmp_path, tuned, any_cpu):
    model, _ = hf_model.load(tiny_base)
    if tuned == "an adapter":
        model = get_peft_model(
            model, LoraConfig(r=4, target_modules=["c_attn", "c_proj"], fan_in_fan_out=True)
        )
    for weight in model.parameters():
        weight.data += 0.1 * torch.randn_like(weight) * weight.requires_grad
    model.save_pretrained(tmp_path / "tuned")
    assert_exports_faithfully(ExportedModel(tmp_path, tiny_base, reviews_read=tuned != "nothing", starter=""))


def test_a_base_model_may_be_in_shards_of_bf16_with_the_older_tokenizer_files(tiny_base, tmp_path):
    model, tokenizer = hf_model.load(tiny_base)
    model.config.activation_function = "gelu_new"
    model.bfloat16().save_pretrained(base := tmp_path / "base", max_shard_size="200KB")
    tokenizer.backend_tokenizer.model.save(str(base))
    assert len(list(base.glob("*.safetensors"))) > 1
    assert_exports_faithfully(ExportedModel(tmp_path, str(base), 0, ""))


def test_an_export_loads_neither_torch_nor_transformers(tiny_base, tmp_path):
    script = f"""
import sys
from core.reviews.backend.install import install
from core.settings import Settings
install(Settings(data_dir={str(tmp_path)!r}, base_model={tiny_base!r}), lambda *_: None)
print(*{{"torch", "transformers"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""


@pytest.mark.parametrize("load", [Checkpoint, hf_model.load])
def test_a_base_model_that_is_missing_torn_or_no_gpt2_is_named(tiny_base, tmp_path, load):
    with pytest.raises(DinecastError, match="could not be loaded"):
        load(str(tmp_path))
    shutil.copytree(tiny_base, tmp_path, dirs_exist_ok=True)
    (tmp_path / "model.safetensors").write_bytes(b"torn")
    with pytest.raises(DinecastError, match="could not be loaded"):
        load(str(tmp_path))
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(DinecastError, match="must be a GPT-2"):
        load(str(tmp_path))


def test_a_text_read_in_pieces_scores_as_it_does_whole(tiny_engine):
    tokens, cache = tiny_engine.encode(TEXT), KVCache(tiny_engine)
    pieces = [cache.read(part, len(part)) for part in (tokens[:4], tokens[4:5], tokens[5:])]
    np.testing.assert_allclose(
        np.concatenate(pieces), KVCache(tiny_engine).read(tokens, len(tokens)), atol=0.02
    )


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it switches off a feature of x86")
def test_a_cpu_without_avx2_gets_the_rewritten_graph():
    script = "from core.reviews.backend.engine import *; print(has_block_kernels())"
    env = os.environ | {"NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR"}
    assert subprocess.check_output([sys.executable, "-c", script], env=env).strip() == b"False"


def test_text_cannot_spell_the_boundary_token(tiny_engine):
    assert tiny_engine.boundary not in tiny_engine.encode("Cafe <|endoftext|>")
