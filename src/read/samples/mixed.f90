module field
  integer, parameter :: halo = 1
contains
  pure function twice(x) result(y)
    real, intent(in) :: x
    y = 2 * x
  end function
  subroutine sweep(n, u, w)
    real(8), dimension(0:n + halo, n) :: u
    real :: w(:)
    rows: do j = 1, n
      if (mod(j, 2) .eq. 0) cycle rows
      u(1:n, j) = u(0:n - 1, j) + &  ! from above
                  sum(w)
      do concurrent (i = 1:n:2, i /= j)
        u(i, j) = twice(w(i))
      end do
    end do rows
    forall (i = 2:n) w(i) = w(i - 1)
    select case (n)
    case (1:3)
      print *, 'small', n
    end select
  end subroutine
end module
