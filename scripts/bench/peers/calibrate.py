"""Usage: python calibrate.py MATRIX.csv. Fits girth's 2PL, which gives no log likelihood."""
import sys

import girth
import numpy as np

scores = np.genfromtxt(sys.argv[1], delimiter=",", skip_header=1, dtype=int, filling_values=girth.INVALID_RESPONSE)
girth.twopl_mml(scores.T)
