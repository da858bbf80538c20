// Change a bound, or paste loops of your own.
for (int i = 0; i < M; i++)
  for (int j = 0; j < N; j++)
    A[i][j] = x[i] * y[j];
