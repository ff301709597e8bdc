// Nine of every ten blocks are allocated 200 frames below Guilty, and the rest just below Innocent.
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
    static void Guilty() { for (int i = 0; i < 9; i++) Down(200); }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Innocent() { Down(2); }

    static void Main() { Guilty(); Innocent(); }
}
