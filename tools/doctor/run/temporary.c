#include "doctor/run/temporary.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "doctor/heap.h"

const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

FILE *temporary_file(void) {
    char *path = formatted("%s/warpix-doctor-XXXXXX", temporary_folder());
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    free(path);
    return file < 0 ? NULL : allocated(fdopen(file, "w+"));
}
