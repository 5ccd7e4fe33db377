// In sanitized programs, MPI's plugins are never unloaded, so that leaks.supp can name them.
extern "C" int dlclose(void* /*handle*/) { return 0; }
