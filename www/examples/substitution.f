C     SOLVES A LOWER TRIANGULAR SYSTEM IN PLACE
      SUBROUTINE LSOLVE(N, T, X)
      DIMENSION T(N, N), X(N)
      DO 20 J = 1, N
         X(J) = X(J) / T(J, J)
         DO 10 I = J + 1, N
            X(I) = X(I) -
     &             T(I, J) * X(J)
   10    CONTINUE
   20 CONTINUE
      END
