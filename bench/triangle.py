"""Prints the milliseconds that islpy and matplotlib take to draw the triangle of page.bench.ts."""

import time

import islpy as isl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure


def points(of: isl.Set) -> list[list[int]]:
    rows: list[list[int]] = []
    dims = range(of.dim(isl.dim_type.set))
    of.foreach_point(lambda point: rows.append([point.get_coordinate_val(isl.dim_type.set, k).to_python() for k in dims]))
    return rows


start = time.perf_counter()
domain = isl.Set("{ [i, j] : 0 <= j <= i < 100 }")
arrows = isl.Map("{ [i, j] -> [i + 1, j]; [i, j] -> [i, j + 1] }").intersect_domain(domain).intersect_range(domain)
figure = Figure(figsize=(14, 8), dpi=100)
axes = figure.add_subplot()
rows, columns = zip(*points(domain))
axes.plot(columns, rows, "o", markersize=2)
for i, j, next_i, next_j in points(arrows.wrap()):
    axes.annotate("", xy=(next_j, next_i), xytext=(j, i), arrowprops={"arrowstyle": "->"})
FigureCanvasAgg(figure).draw()
print((time.perf_counter() - start) * 1000)
