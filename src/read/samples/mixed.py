import numpy as np

@jit(nopython=True)
def sweep(grid, weight, n: int = 4):
    """Has a little of everything."""
    rows, cols = grid.shape
    for r, w in enumerate(weight):
        row = grid[r]
        for c in reversed(range(1, cols, 2)):
            row[c], row[c - 1] = row[c - 1], w * row[-1]  # swap
        if 0 < r <= rows // 2:
            grid[r, 1:] -= grid[r - 1, :-1] @ grid[1:, 1:]
        elif w > 0.5:
            continue
    k = 0
    while k < n:
        weight[k % 3] = abs(weight[k]) ** 2
        k += 1
    return k
