#ifndef WPX_PYTHON_GRAPHS_H
#define WPX_PYTHON_GRAPHS_H

#include "call.h"

/* Gives a reference to the graph that the context's stream is capturing. Needs the GIL. */
bool keep_with_graph(wpx_context *context, PyObject *object);

extern PyMethodDef graph_functions[];

#endif
