"""The `monitor` command with the real encoder, on a device whose memory holds four texts."""

import os
from pathlib import Path

import torch

from monitor.cli import main
from monitor.encoder import encoder

if __name__ == "__main__":
    tapped = encoder.tapped

    def tapped_in_little_memory(network, batch, *taps):
        if len(batch) > 4:
            Path(os.environ["CUES"], "struck").touch()
            raise torch.OutOfMemoryError
        return tapped(network, batch, *taps)

    encoder.tapped = tapped_in_little_memory
    main()
