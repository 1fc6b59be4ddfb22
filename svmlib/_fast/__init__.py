"""All that exists only for speed. `svmlib._speed` is the one door to it.

lazy_kernel, gram, tiles    kernel values: which to compute, keep and share out
working_set                 SMO on a few thousand variables at a time
*_loops                     what numba compiles
compiling, loops            when it does
threads                     one fit on every core
"""
