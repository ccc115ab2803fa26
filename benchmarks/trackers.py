"""The real issue histories beside the checkout, read in place."""

import gzip
import json
import sys
from pathlib import Path
from typing import Any

SHARED = Path(__file__).resolve().parent.parent.parent / "shared"
TRACKERS = SHARED / "data" / "trackers"


def records(tracker: str) -> list[dict[str, Any]]:
    path = TRACKERS / f"{tracker}.jsonl.gz"
    if not path.is_file():
        sys.exit(f"{path} is absent. This measurement needs the trackers in ../shared.")
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]
