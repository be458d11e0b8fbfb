"""The `monitor` command with the real encoder, on a device whose memory holds four texts."""

import os
from pathlib import Path

import torch

from monitor.cli import main
from monitor.encoder import encoder

if __name__ == "__main__":
    pooled = encoder.pooled

    def pooled_in_little_memory(network, batch):
        if len(batch) > 4:
            Path(os.environ["CUES"], "struck").touch()
            raise torch.OutOfMemoryError
        return pooled(network, batch)

    encoder.pooled = pooled_in_little_memory
    main()
