#!/usr/bin/env python
"""The `laureate` command, for a checkout: the site's data stays in `data/` beside this file."""

import os
from pathlib import Path

from laureate.cli import main

if __name__ == "__main__":
    os.environ.setdefault("LAUREATE_DATA_DIR", str(Path(__file__).resolve().parent / "data"))
    main()
