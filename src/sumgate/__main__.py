import sys

from sumgate.cli import main

sys.exit(main())
