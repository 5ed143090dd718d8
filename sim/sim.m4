AC_DEFUN([HIPS_SIM], [AM_CONDITIONAL([SIM], [false])
sim_summary=no])
