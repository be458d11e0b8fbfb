# docker compose -f compose.yaml -f compose.gpu.yaml up --build. Needs the NVIDIA Container Toolkit.
x-gpu: &gpu
  build:
    args:
      TORCH_BACKEND: ${TORCH_BACKEND:-cu132}
  environment:
    MONITOR_RETRAINING__MAX_MEMORY_GB: "6"  # CUDA's libraries count too.
    # Named, so that a container that cannot see the GPU stops instead of running slowly on the CPU.
    MONITOR_ENCODER__DEVICE: cuda
  mem_limit: 12g
  deploy:
    resources:
      reservations:
        devices:
          - driver: nvidia
            count: 1
            capabilities: [gpu]

services:
  source: *gpu
  worker: *gpu
