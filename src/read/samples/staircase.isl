[n] -> { S[i, j] : 0 <= i < n and -1 <= j <= floor(i/2) - 1 and i != 3;
         T[k] : exists a : k = 3a and 0 <= k <= max(n, 4) }
