[N] -> { S[i, j] -> S[j, i] :
  0 <= j < i < N }
