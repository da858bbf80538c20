int count_words(const char *s)
{
  int words = 0, inside = 0;
  while (*s) {
    switch (*s++) {
    case ' ':
    case '\n':
      inside = 0;
      break;
    case '#':
      return words;
    default:
      if (!inside)
        words++;
      inside = 1;
    }
  }
  return words;
}
