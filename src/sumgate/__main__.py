import sys

from sumgate.cli import program

sys.exit(program())
