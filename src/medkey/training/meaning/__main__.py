"""Rebuild the data of `medkey.meaning`.

python -m medkey.training.meaning DATA_FOLDER WHEEL_FOLDER
"""

import argparse
import sys
from pathlib import Path

from medkey.errors import MedkeyError
from medkey.training.meaning.build import build

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m medkey.training.meaning")
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help="holds english, indonesian")
    parser.add_argument(
        "wheels", type=Path, metavar="WHEEL_FOLDER", help="see docs/architecture.md"
    )
    options = parser.parse_args()
    try:
        build(options.data, options.wheels)
    except MedkeyError as error:
        sys.exit(str(error))
