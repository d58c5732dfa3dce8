/* Launches `stops` from the module that it is given, and prints what each call of the API then says. */
#include <ptx2cl.h>
#include <stdio.h>

typedef struct Session {
    Ptx2clDevice *device;
    Ptx2clKernel *kernel;
    Ptx2clAddress out;
} Session;

static void show(const char *call, Ptx2clStatus status)
{
    printf("%s: %s\n", call,
           status == PTX2CL_OK              ? "ok"
           : status == PTX2CL_ERROR_STOPPED ? "stopped"
                                            : ptx2cl_error_text());
}

static void launch(Session *session, int way)
{
    Ptx2clLaunch shape = {.grid = {2, 3, 2}, .block = {4, 2, 3}};
    show("launch", ptx2cl_launch(session->kernel, &shape, (void *[]){&session->out, &way}, NULL));
}

int main(int argc, char **argv)
{
    Session session = {0};
    Ptx2clModule *module = NULL;
    int values[3] = {0};
    if (argc != 2 || ptx2cl_device_open(NULL, &session.device) ||
        ptx2cl_module_load_file(session.device, argv[1], &module) ||
        ptx2cl_module_kernel(module, "stops", &session.kernel) ||
        ptx2cl_allocate(session.device, sizeof values, 0, &session.out)) {
        fprintf(stderr, "%s\n", ptx2cl_error_text());
        ptx2cl_device_close(session.device);
        return 1;
    }
    launch(&session, 1);
    show("copy", ptx2cl_copy_to_host(session.device, values, session.out, sizeof values));
    show("synchronize", ptx2cl_synchronize(session.device));
    launch(&session, 0);
    show("copy", ptx2cl_copy_to_host(session.device, values, session.out, sizeof values));
    printf("result: %d\n", values[2]);
    launch(&session, 2);
    ptx2cl_module_unload(module);
    show("synchronize", ptx2cl_synchronize(session.device));
    ptx2cl_device_close(session.device);
    return 0;
}
