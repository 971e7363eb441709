"""PaddlePaddle: eager, as a static graph, and as a static graph on oneDNN."""

import os

# A crash is reported with the last line of output, and glog's warnings hold a time and a process
# id. glog reads this setting when Paddle is imported.
os.environ.setdefault("GLOG_minloglevel", "2")
