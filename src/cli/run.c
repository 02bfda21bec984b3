/* ld-diag run: runs a command with the wrapper in front of every linker. */
#include "cli/cli.h"
#include "hook/environment.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>
#include <unistd.h>

static int run(struct arena *arena, int argc, char **argv)
{
    static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
    const int letter = getopt_long(argc, argv, "+h", options, NULL);
    if (letter != -1 || optind == argc)
        return cli_usage(&run_subcommand, letter == 'h');
    if (!environment_hook(arena))
        cli_fail(arena, STATUS_WELL, "no folder can hold the compiler shims, so GCC will not know -fuse-ld=diag");
    execvp(argv[optind], argv + optind);
    const int error = errno;
    cli_fail(arena, STATUS_MISUSE, "cannot run %s: %s", argv[optind], strerror(error));
    return error == ENOENT ? 127 : 126;
}

const struct subcommand run_subcommand = {
    "run",
    "[--] COMMAND [ARGUMENT...]",
    "run a build with every link going through ld.diag",
    "Runs COMMAND so that every link under it goes through ld.diag, to the linker that\n"
    "would have run anyway. It needs no root and no set-up. The exit status is COMMAND's.\n",
    run,
};
