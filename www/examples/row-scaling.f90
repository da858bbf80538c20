subroutine scale_rows(m, n, a, factor)
  implicit none
  integer, intent(in) :: m, n
  real(8), intent(inout) :: a(m, n)
  real(8), intent(in) :: factor(m)
  integer :: i, j
  do i = 1, m
    do j = 1, n
      a(i, j) = factor(i) * a(i, j)
    end do
  end do
end subroutine
