domain: "[N] -> { S[i, j] : 0 <= j <= i < N }"
child:
  schedule: "[{ S[i, j] -> [(floor(i/4))] }, { S[i, j] -> [(floor(j/4))] }]"
  permutable: 1
  child:
    mark: "one tile"
    child:
      schedule: "[{ S[i, j] -> [(i)] }, { S[i, j] -> [(j)] }]"
