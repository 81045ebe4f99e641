"""`python -m pyacl_sim` is the command `pyacl-sim`."""

import sys

from pyacl_sim._cli import main

sys.exit(main())
