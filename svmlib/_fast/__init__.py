"""All that exists only for speed. `svmlib._speed` is the one door to it.

lazy_kernel, gram, *tiles         kernel values: which to compute, keep and share out
rounds, working_set               SMO on a few thousand variables at a time
low_rank, interior                a way out for when it crawls
pairs, sources, batch, lockstep   many small machines at once
*_loops                           what numba compiles, and the same in NumPy
compiling, loops                  when it does
threads                           one fit on every core
"""
