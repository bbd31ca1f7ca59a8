"""With this file here, pytest lets the tests in the folders below import the modules beside it."""
