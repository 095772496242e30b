"""Time reviews as an x86 CPU without AVX would write them: python -m benchmarks.older_cpus

It runs `benchmarks.generation` on a temporary copy of ONNX Runtime in which every test for AVX fails, so that
only its SSE kernels run. The first run keeps the exported graph, which shows that the copy is as slow as such
a CPU. In the second, NumPy reports no AVX2 either, and the engine chooses as it would there.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import onnxruntime

ASK_FOR_REGISTERS = bytes.fromhex("31c9 0f01d0")  # xor ecx, ecx; xgetbv: which vector registers may be used
FIND_NONE = bytes.fromhex("31c9 31c0 90")  # xor ecx, ecx; xor eax, eax; nop
AVX2_UP = "X86_V3 X86_V4 AVX512_ICL AVX512_SPR"  # as NumPy names them


def copy_without_avx(into: Path) -> None:
    package = shutil.copytree(Path(onnxruntime.__file__).parent, into / "onnxruntime")
    [library] = package.glob("capi/onnxruntime_pybind11_state*")
    if ASK_FOR_REGISTERS not in (code := library.read_bytes()):
        sys.exit("This build of ONNX Runtime has no test for AVX that this script knows.")
    library.write_bytes(code.replace(ASK_FOR_REGISTERS, FIND_NONE))


def main() -> None:
    with tempfile.TemporaryDirectory() as copy:
        copy_without_avx(Path(copy))
        for title, reviews, disabled in (
            ("The exported graph", 2, ""),
            ("As the engine chooses", 60, AVX2_UP),
        ):
            print(f"{title}:", flush=True)
            env = os.environ | {"PYTHONPATH": copy, "NPY_DISABLE_CPU_FEATURES": disabled}
            subprocess.run([sys.executable, "-m", "benchmarks.generation", str(reviews)], env=env, check=True)


if __name__ == "__main__":
    main()
