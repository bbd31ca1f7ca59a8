/* Keeps Python objects alive for as long as the CUDA graphs that use them. */
#include "call.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct kept_object {
    PyObject *object;
    struct kept_object *next;
} kept_object;

/* Those whose graphs are gone. CUDA reports that on a thread that may call neither CUDA nor Python.
 */
static _Atomic(kept_object *) finished;

static int drop_finished(void *unused) {
    (void)unused;
    for (kept_object *kept = atomic_exchange(&finished, NULL), *next; kept; kept = next) {
        next = kept->next;
        Py_DECREF(kept->object);
        free(kept);
    }
    return 0;
}

/* Python's queue of pending calls is short, and one call drops the whole list. */
static void add_to_finished(void *argument) {
    kept_object *kept = argument;
    kept_object *earlier = finished;
    do
        kept->next = earlier;
    while (!atomic_compare_exchange_weak(&finished, &earlier, kept));
    if (!earlier && Py_IsInitialized())
        (void)Py_AddPendingCall(drop_finished, NULL);
}

/* Gives a reference to the graph that the context's stream is capturing. */
static bool keep_with_graph(wpx_context *context, PyObject *object) {
    /* Pending calls wait for the main thread, which may be asleep. */
    drop_finished(NULL);
    kept_object *kept = malloc(sizeof *kept);
    if (!kept)
        return PyErr_NoMemory() != NULL;
    kept->object = Py_NewRef(object);
    wpx_status status = wpx_context_release_with_graph(context, add_to_finished, kept);
    if (status == WPX_OK)
        return true;
    Py_DECREF(object);
    free(kept);
    return raise_status(status) != NULL;
}

/* Returns whether the call's stream is capturing a graph, which then keeps the object. */
static PyObject *keep_if_capturing(PyObject *module, PyObject *arguments) {
    (void)module;
    call self = {0};
    PyObject *object = NULL;
    int32_t capturing = 0;
    if (!PyArg_ParseTuple(arguments, "O&O", open_call, &self, &object))
        return NULL;
    wpx_status status = wpx_context_is_capturing(self.context, &capturing);
    bool ok = status == WPX_OK ? !capturing || keep_with_graph(self.context, object)
                               : raise_status(status) != NULL;
    close_call(&self);
    return ok ? PyBool_FromLong(capturing) : NULL;
}

PyMethodDef graph_functions[] = {
    {"keep_if_capturing", keep_if_capturing, METH_VARARGS, NULL},
    {0},
};
