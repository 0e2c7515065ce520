"""`python -m llamacffi`."""

import sys

from llamacffi._cli import main

sys.exit(main())
