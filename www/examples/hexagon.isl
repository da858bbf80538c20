[N] -> { S[i, j] :
  0 <= i, j <= 2N and
  N <= i + j <= 3N }
