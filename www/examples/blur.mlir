#last = affine_map<()[s0] -> (s0 - 2)>
func.func @blur(%signal: memref<?xf32>, %out: memref<?xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to #last()[%n] {
    %total = affine.for %k = 0 to 3 iter_args(%sum = %zero) -> (f32) {
      %x = affine.load %signal[%i + %k] : memref<?xf32>
      %more = arith.addf %sum, %x : f32
      affine.yield %more : f32
    }
    affine.store %total, %out[%i] : memref<?xf32>
  }
  return
}
