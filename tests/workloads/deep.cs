// Nine of every ten blocks are allocated 200 frames below Guilty, and the rest just below Innocent.
// With any argument, it is 5000 frames.
using System.Collections.Generic;
using System.Runtime.CompilerServices;

static class Deep
{
    static readonly List<byte[]> kept = new List<byte[]>();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Down(int depth)
    {
        if (depth > 0)
            return Down(depth - 1) + 1;
        kept.Add(new byte[1000000]);
        return 0;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Guilty(int depth) { for (int i = 0; i < 9; i++) Down(depth); }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Innocent() { Down(2); }

    static void Main(string[] args) { Guilty(args.Length == 0 ? 200 : 5000); Innocent(); }
}
