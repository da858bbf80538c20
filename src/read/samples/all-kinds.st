domain: "[n] -> { Pair[i] : 0 <= i < n; Last[] }"
child:
  context: "[n] -> { [] : n >= 1 }"
  child:
    sequence:
    - filter: "{ Pair[i] }"
      child:
        schedule: "[{ Pair[i] -> [(i)] }]"
        permutable: 1
        coincident: [ 1 ]
        options: "{ unroll[0] }"
        child:
          mark: "inner part"
          child:
            extension: "{ [t] -> Sync[t] }"
            child:
              set:
              - filter: "{ Sync[t] }"
              - filter: "{ Pair[i] }"
                child:
                  contraction: "{ Half[h] -> Pair[(floor(h/2))] }"
                  expansion: "{ Pair[i] -> Half[h] : 2i <= h <= 2i + 1 }"
                  child: { schedule: "[{ Half[h] -> [(-h)] }]" }
    - filter: "{ Last[] }"
      child:
        guard: "[n] -> { [] : n >= 2 }"
