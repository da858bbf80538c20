import numpy as np

def smooth(u, steps):
    n = len(u)
    for t in range(steps):
        u[1:-1] = (u[:-2] + u[2:]) / 2
