import sys

import _demoforge

sys.exit(_demoforge.main())
