"""Which Paddle is installed, for the spellings and stances that changed with 3.0."""

import paddle
from packaging.version import Version

# A build from source calls itself 0.0.0.
BEFORE_3 = Version(paddle.__version__).major == 2
