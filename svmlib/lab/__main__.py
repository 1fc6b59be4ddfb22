"""Open the repository's own notebooks where they are, as `python start.py` does."""

import sys
from pathlib import Path

from svmlib.lab.launch import open_lab

FIRST_PAGE = "/lab/tree/notebooks/00_start_here.ipynb"

if __name__ == "__main__":
    options = [word for word in sys.argv[1:] if word != "--teacher"]
    sys.exit(open_lab(Path(), FIRST_PAGE, options, teacher="--teacher" in sys.argv))
