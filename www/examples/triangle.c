// Edit these loops, or paste your own.
for (int i = 1; i < N; i++)
  for (int j = 1; j <= i; j++)
    P[i][j] = P[i-1][j-1] + P[i-1][j];
