/* Runs a job on all of its inputs. */
#ifndef WPX_BATCH_BATCH_H
#define WPX_BATCH_BATCH_H

#include "batch/job.h"

/* Returns false if any input failed, once it has reported why. */
bool run_job(const job *asked);

#endif
