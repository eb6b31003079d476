import sys

from vsum_core.cli import main

sys.exit(main())
