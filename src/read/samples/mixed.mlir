#band = affine_set<(d0, d1)[s0] : (d0 - d1 >= 0, s0 - d0 - 1 >= 0)>
func.func @sweep(%a: memref<?x8xf32>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r:2 = affine.for %i = 0 to min affine_map<()[s0] -> (s0, 20)>()[%n] step 2 iter_args(%p = %zero, %q = %zero) -> (f32, f32) {
    affine.parallel (%j) = (0) to (8) {
      affine.if #band(%i, %j)[%n] {
        %0 = affine.load %a[%i floordiv 2, %j mod 3] : memref<?x8xf32>
        %1 = math.sqrt %0 : f32  // a comment
        affine.store %1, %a[%i, %j] : memref<?x8xf32>
      } else {
        "other.touch"(%a) {level = 1 : i32} : (memref<?x8xf32>) -> ()
      }
    }
    affine.yield %q, %p : f32, f32
  }
  cf.br ^done(%r#1 : f32)
^done(%v: f32):
  return %v : f32
}
