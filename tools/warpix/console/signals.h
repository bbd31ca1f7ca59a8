/* Ending without leaving a temporary file behind. */
#ifndef WPX_CONSOLE_SIGNALS_H
#define WPX_CONSOLE_SIGNALS_H

/* Makes a closed pipe or a file size limit a failed write, and has Ctrl-C, a hang-up or a plain
 * kill remove the unfinished outputs. Call it before any thread starts; children inherit it. */
void guard_outputs(void);

#endif
