for (int i = 0; i < N; i += 2)
  for (int j = N - 1; j >= 0; j--)
    if ((i + j) % 3 == 0)
      A[i][j] = 1;
    else
      A[i][j] = 0;
