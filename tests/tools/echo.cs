// Shows what reaches a program: prints each argument and each line of input in brackets, and
// exits with its first argument.
using System;

static class Echo {
    static int Main(string[] args) {
        foreach (var arg in args) Console.WriteLine("[" + arg + "]");
        Console.Error.WriteLine("ready");
        for (string line; (line = Console.ReadLine()) != null;) Console.WriteLine("[" + line + "]");
        return args.Length > 0 ? int.Parse(args[0]) : 0;
    }
}
