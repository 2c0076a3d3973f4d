import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[1]
sys.path[:1] = [str(SCRIPTS), str(SCRIPTS / "differential")]

from cpython_tests.command import main  # noqa: E402

main()
