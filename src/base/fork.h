/* CUDA does not survive a fork, and using it afterwards can hang. */
#ifndef WPX_BASE_FORK_H
#define WPX_BASE_FORK_H

/* How many forks, as far as the library can tell, lie between this process and its exec. */
int wpx_fork_depth(void);

#endif
