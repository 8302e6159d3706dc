"""Speed and memory of every feature. Run `python -m benchmarks --help` on Linux or macOS."""

import os

# One thread, here and in every child process. The libraries read these when they are imported.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"
