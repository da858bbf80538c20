// Heat spreads along a rod.
for (int t = 0; t < T; t++) {
  for (int i = 1; i < N - 1; i++)
    next[i] = (u[i-1] + u[i+1]) / 2;
  for (int i = 1; i < N - 1; i++)
    u[i] = next[i];
}
