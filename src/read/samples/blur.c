#define SIDE(x) ((x) - 1)
void blur(int n, float image[n][n]) {
  for (int y = 1; y <= SIDE(n); y++)
    for (int x = n - 1; x >= 1; x -= 2)
      if (x != y)
        image[y][x] = (image[y - 1][x] + image[y][x - 1]) / 2;
}
