(1)  steps = 0
(2)  limit = 8 * 4
(3)  d = a - b
(4)  if d == 0 goto (13)
(5)  if d < 0 goto (8)
(6)  a = a - b
(7)  goto (10)
(8)  t = a - b
(9)  b = minus t
(10) d = a - b
(11) steps = steps + 1
(12) if steps < limit goto (4)
(13) return a
